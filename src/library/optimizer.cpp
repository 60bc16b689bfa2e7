#include <fmt/format.h>

#include <limits>

#include "cma/auto_settings.hpp"
#include "cma/minimizer.hpp"
#include "cma/parameters.hpp"
#include "cma/settings_file.hpp"
#include "cmatune/array_optimizer.hpp"

namespace cmatune {

Settings load_settings(const std::filesystem::path& toml_file) { return read_settings(toml_file); }

ArrayOptimizer::ArrayOptimizer(std::vector<Variable> variables, const OptimizerOptions& options) {
  const Box box{std::move(variables), options.start, options.step};
  check_box(box);
  check_settings(options.settings);
  if (options.budget < 1 || options.budget > kLargestBudget) {
    throw InputError(fmt::format("budget is {}; allowed: 1 to {}", options.budget, kLargestBudget));
  }
  check_settings({.batch = options.batch});
  const Settings settings = options.settings == auto_settings()
                                ? auto_settings(box, options.budget, options.batch)
                                : options.settings;
  minimizer_ = std::make_unique<Minimizer>(MinimizerSpec{.box = box,
                                                         .settings = settings,
                                                         .stream = Stream(options.seed),
                                                         .budget = options.budget,
                                                         .noise_checks_from = 0});
}

ArrayOptimizer::ArrayOptimizer(ArrayOptimizer&& other) noexcept = default;
ArrayOptimizer& ArrayOptimizer::operator=(ArrayOptimizer&& other) noexcept = default;
ArrayOptimizer::~ArrayOptimizer() = default;

int ArrayOptimizer::dimension() const { return minimizer_->dimension(); }
std::span<const double> ArrayOptimizer::ask() const { return minimizer_->ask(); }
std::int64_t ArrayOptimizer::evaluations() const { return minimizer_->evaluations(); }
int ArrayOptimizer::restarts() const { return minimizer_->restarts(); }

std::span<const double> ArrayOptimizer::best_point() const {
  const std::optional<BestPoint>& best = minimizer_->best();
  return best ? best->x : std::span<const double>();
}

double ArrayOptimizer::best_value() const {
  const std::optional<BestPoint>& best = minimizer_->best();
  return best ? best->value : std::numeric_limits<double>::infinity();
}

std::optional<double> ArrayOptimizer::standard_error() const {
  const std::optional<BestPoint>& best = minimizer_->best();
  return best ? best->standard_error : std::nullopt;
}

void ArrayOptimizer::tell(std::span<const double> values) {
  if (done()) throw InputError("tell was called after the search had ended");
  const std::size_t asked = ask().size() / dimension();
  if (values.size() != asked) {
    throw InputError(fmt::format("tell got {} values; allowed: {}, one for each point asked for",
                                 values.size(), asked));
  }
  minimizer_->tell(values);
}

}  // namespace cmatune
