#include "minimize/tuned_settings.hpp"

#include "cma/parameters.hpp"
#include "cma_target/cma_cases.hpp"
#include "storage/advice.hpp"

namespace cmatune {

TunedSettings tuned_settings_in(const std::filesystem::path& results, std::string_view problem) {
  Results opened(results);
  cma_problem(*opened.experiment().problems.front().own);
  const Advice advice = advice_in(opened, results, problem);
  return {settings_of(advice.configuration), settings_of(advice.tuned), advice.note};
}

}  // namespace cmatune
