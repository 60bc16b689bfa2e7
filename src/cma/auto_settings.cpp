#include "cma/auto_settings.hpp"

#include <algorithm>

#include "cma/frame.hpp"
#include "cma/parameters.hpp"

namespace cmatune {

Settings auto_settings(const Box& box, std::int64_t /*budget*/, int batch) {
  Settings settings = auto_settings();
  const Region region = Frame(box, settings.precision).region();
  if (box.dimension() > 12) settings.surrogate = Surrogate::diagonal;
  if (box.dimension() > 40) settings.surrogate = Surrogate::none;
  if (region.discrete_count() > 0) {
    settings.local_search = LocalSearches::none;
    settings.coordinate_search = false;
  }
  if (batch > 1) {
    settings.batch = batch;
    settings.coordinate_search = false;
    const int batches =
        std::max(1, (*effective_settings(settings, region).lambda + batch - 1) / batch);
    settings.lambda = batches * batch;
  }
  return settings;
}

}  // namespace cmatune
