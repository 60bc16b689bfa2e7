#include "cma/parameters.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "cma/driver.hpp"
#include "cma/frame.hpp"
#include "support/cma_target.hpp"
#include "support/random_settings.hpp"

namespace cmatune::test {
namespace {

/// All points of a run that meets bounds, discrete coordinates, gaps, plateaus and restarts.
std::vector<double> points_of(const Settings& settings, int seed, std::int64_t budget) {
  const Box box{{Variable::real(0, 3), Variable::real(-5, 5), Variable::integer(0, 6)}};
  const Frame frame(box, settings.precision);
  const auto search = make_search({settings, frame.region(), Stream(seed), budget});
  Random noise{Stream(seed)};
  std::vector<double> points;
  for (int generation = 0; !search->ask().empty(); ++generation) {
    points.insert(points.end(), search->ask().begin(), search->ask().end());
    step(*search, [&](const Point& x) {
      if (generation % 30 == 3) return double{NAN};
      Point mapped;
      frame.to_user(x, mapped);
      const double value = 1 + rosenbrock(mapped);
      return seed == 0 ? value : seed == 1 ? std::floor(value) : value + noise.uniform();
    });
  }
  return points;
}

bool changes_a_run(const Settings& before, const Settings& after, std::int64_t budget = 6000) {
  for (int seed = 0; seed < 3; ++seed) {
    if (points_of(before, seed, budget) != points_of(after, seed, budget)) return true;
  }
  return false;
}

Value another_value(const Parameter& parameter, Value value) {
  static const std::map<std::string_view, double> numbers{
      {"lambda", 9},        {"damping", 3},          {"growth", 3},    {"stall_tolerance", 1},
      {"stagnation", 0.02}, {"bipop_cap", 0.01},     {"plateau", 100}, {"least_step", 0.9},
      {"archive", 3},       {"surrogate_budget", 5}, {"roughness", 1}, {"local_patience", 0.05},
      {"batch", 3}};
  if (parameter.name == "restart") return value == 2 ? 0 : 2;
  if (!parameter.choices.empty())
    return (static_cast<int>(value.value_or(0)) + 1) % parameter.choices.size();
  const auto found = numbers.find(parameter.name);
  return found == numbers.end() ? 0.27 : found->second;
}

TEST(Obstacles, TheKernelReadsExactlyTheParametersThatTheTableSaysItDoes) {
  const Settings all_on{.lambda = 8,
                        .sigma0 = 0.4,
                        .mirrored = true,
                        .restart = Restart::bipop,
                        .integers = Integers::centering,
                        .local_search = LocalSearches::first};
  std::vector<Settings> contexts{all_on};
  for (const Parameter& parameter : cma_schema().parameters) {
    for (const auto& [when, unless] : parameter.obstacles) {
      for (const Value value : when.list) {
        Settings context = all_on;
        set_value(context, *when.parameter, value);
        if (std::ranges::count(contexts, context) == 0) contexts.push_back(context);
        if (!unless) continue;
        set_value(context, *unless->parameter, unless->list.front());
        if (std::ranges::count(contexts, context) == 0) contexts.push_back(context);
      }
    }
  }
  for (const Settings& context : contexts) {
    for (const Parameter& parameter : cma_schema().parameters) {
      Settings changed = context;
      set_value(changed, parameter, another_value(parameter, value_in(context, parameter)));
      // An effect mostly shows early, and long runs are needed only to be sure that one is missing.
      const bool expected = has_effect(parameter, configuration_of(context));
      const bool changes =
          changes_a_run(context, changed, 500) || (expected && changes_a_run(context, changed));
      EXPECT_EQ(changes, expected) << parameter.name << " with " << describe(context);
    }
  }
}

TEST(Obstacles, TheActiveUpdateActsBesidePairwiseSelection) {
  const Settings pairwise{.lambda = 8, .mirrored = true, .pairwise = true};
  Settings active = pairwise;
  active.active = true;
  EXPECT_TRUE(changes_a_run(pairwise, active));
}

}  // namespace
}  // namespace cmatune::test
