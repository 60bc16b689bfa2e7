#include "scoring/scorer.hpp"

namespace cmatune {

std::unique_ptr<CmaScorer> make_scorer(const Problem& problem, Isa isa) {
  return CMATUNE_WIDE(isa, make_lane_scorer)(problem, isa);
}

}  // namespace cmatune
