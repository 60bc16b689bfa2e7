// How each optimiser is drawn, alike in all figures.
#pragma once

#include <numeric>
#include <set>

#include "analysis/plot/figure.hpp"
#include "analysis/plot/pens.hpp"
#include "benchmark/runtimes/runtimes.hpp"

namespace cmatune {

inline plot::Pen optimiser_pen(const Runtimes& runtimes, std::size_t optimiser) {
  return runtimes.optimisers[optimiser].origin == Optimiser::Origin::reference
             ? plot::kReferencePen
             : plot::series_pen(optimiser);
}

/// The reference, which is last, is drawn first and lies behind the others.
inline std::vector<std::size_t> drawing_order(const Runtimes& runtimes) {
  std::vector<std::size_t> order(runtimes.optimisers.size());
  std::iota(order.rbegin(), order.rend(), 0);
  return order;
}

inline std::vector<plot::LegendEntry> optimiser_legend(const Runtimes& runtimes,
                                                       const std::set<std::size_t>& drawn) {
  std::vector<plot::LegendEntry> legend;
  legend.reserve(drawn.size());
  for (const std::size_t i : drawn)
    legend.push_back({runtimes.optimisers[i].name, optimiser_pen(runtimes, i)});
  return legend;
}

}  // namespace cmatune
