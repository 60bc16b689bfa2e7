#include "analysis/plot/pens.hpp"

#include <array>

namespace cmatune::plot {

Pen series_pen(std::size_t series) {
  // From the palettes of Okabe and Ito and of Paul Tol, for readers with any colour vision.
  constexpr std::array<std::string_view, kDistinctPens> kColours{
      "#0072b2", "#e69f00", "#009e73", "#882255", "#222222", "#d55e00",
      "#56b4e9", "#999933", "#cc79a7", "#332288", "#888888", "#117733"};
  constexpr std::array<std::string_view, 6> kDashes{"",          "8 3", "2.5 2.5",
                                                    "9 3 2.5 3", "4 4", "14 3"};
  constexpr std::array kMarkers{Marker::circle,  Marker::square, Marker::triangle,
                                Marker::diamond, Marker::wedge,  Marker::cross};
  return {kColours[series % kColours.size()], 2.2, kDashes[series % kDashes.size()],
          kMarkers[(series + series / kDashes.size()) % kMarkers.size()]};
}

}  // namespace cmatune::plot
