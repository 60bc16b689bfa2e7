#include "cma/search.hpp"

namespace cmatune {

std::unique_ptr<Search> make_search(const SearchSpec& spec, Isa isa) {
  return CMATUNE_ONE_LANE(isa, make_one_lane_search)(spec);
}

std::unique_ptr<Search> make_meta_search(std::span<const int> levels, Stream stream, bool plain) {
  SearchSpec spec{.stream = stream, .breakdown_only = true};
  if (!plain) spec.settings = {.lambda = 18, .sigma0 = 0.6, .mirrored = true, .orthogonal = true};
  spec.settings.restart = Restart::same;
  for (const int count : levels) spec.region.coordinates.push_back({count});
  return make_search(spec);
}

}  // namespace cmatune
