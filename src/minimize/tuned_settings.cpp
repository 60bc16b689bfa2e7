#include "minimize/tuned_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/text.hpp"
#include "cma/limits.hpp"
#include "cma/parameters.hpp"
#include "cma/settings_file.hpp"
#include "cma_target/cma_cases.hpp"
#include "cmatune/error.hpp"
#include "storage/advice.hpp"

namespace cmatune {
namespace {

/// Ratios from which on settings count as used far from home. Budgets are compared per dimension.
constexpr double kFarInDimension = 2;
constexpr double kFarInBudget = 3;

/// Reads `size_text_of`. A comment that says anything else is just a comment.
std::vector<Problem> sizes_in_comment(const std::string& line) {
  std::istringstream words(line);
  std::string word[8];
  for (std::string& one : word) {
    words >> one;
    if (one.ends_with(',') || one.ends_with('.')) one.pop_back();
  }
  const auto& [mark, tuned, in, dimension, dimensions, budget, amount, per] = word;
  const std::int64_t evaluations = parse_whole(amount).value_or(0);
  if (mark != "#" || tuned != "Tuned" || in != "in" || !dimension.starts_with("dimension") ||
      budget != "budget" || evaluations < 1 || evaluations > kLargestBudget)
    return {};
  std::vector<Problem> sizes;
  try {
    for (const int d :
         Field::of(dimension, dimensions).whole_set(1, kMostVariables, kLargestDimension))
      sizes.push_back({.dimension = d, .budget = per == "per" ? d * evaluations : evaluations});
  } catch (const InputError&) {
    return {};
  }
  return sizes;
}

bool is_far(std::span<const Problem> tuned_for, const Problem& problem) {
  const auto ratio = [](double a, double b) { return std::max(a, b) / std::min(a, b); };
  return std::ranges::all_of(tuned_for, [&](const Problem& home) {
    return ratio(home.dimension, problem.dimension) >= kFarInDimension ||
           ratio(1.0 * home.budget * problem.dimension, 1.0 * problem.budget * home.dimension) >=
               kFarInBudget;
  });
}

}  // namespace

TunedSettings tuned_settings_in(const std::filesystem::path& results, std::string_view problem,
                                std::optional<int> dimension) {
  Results opened(results);
  const Experiment& experiment = opened.experiment();
  cma_problems(*experiment.problems.front().own);
  const std::span<const Problem> sizes =
      cma_problems(*experiment.problems[advised_problem(experiment, results, problem)].own);
  const Advice advice = advice_in(opened, results, problem, dimension);
  return {settings_of(advice.configuration),
          settings_of(advice.tuned),
          advice.note,
          {sizes.begin(), sizes.end()},
          advice.choice == Contender::automatic};
}

TunedSettings tuned_settings_in_toml(const std::filesystem::path& file) {
  const std::string text = read_toml_text(file);
  const Settings settings = parse_settings(text, file);
  TunedSettings found{settings, settings, {}};
  std::istringstream lines(text);
  for (std::string line; found.tuned_for.empty() && std::getline(lines, line);)
    found.tuned_for = sizes_in_comment(line.substr(line.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  return found;
}

std::string distance_warning(std::span<const Problem> tuned_for,
                             std::span<const Problem> problems) {
  std::vector<Problem> far;
  for (const Problem& problem : problems) {
    if (!tuned_for.empty() && is_far(tuned_for, problem)) far.push_back(problem);
  }
  if (far.empty()) return {};
  return fmt::format("The settings were tuned in {}, and may do worse than auto in {}.",
                     size_text_of(tuned_for), size_text_of(far));
}

}  // namespace cmatune
