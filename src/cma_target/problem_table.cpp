#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "base/text.hpp"
#include "cma/limits.hpp"
#include "cma_target/cma_cases.hpp"
#include "cma_target/measures.hpp"
#include "cma_target/pooled_cases.hpp"
#include "cma_target/problem_options.hpp"
#include "cma_target/tables.hpp"
#include "input/limits.hpp"
#include "input/spelling.hpp"
#include "problems/bbob/suite.hpp"
#include "simd/scalar.hpp"

namespace cmatune {
namespace {

constexpr double kSmallestTargetOnGrid = 1e-300;
constexpr double kLargestTarget = 1e300;

std::vector<int> read_functions(const Field& field) {
  for (const Field& item : field.items()) {
    const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
    if (item.kind != Field::Kind::text || std::ranges::none_of(item.spelling, is_letter)) continue;
    if (field.items().size() == 1 && bare_name(item.spelling) == bare_name(bbob::kMixtureKey))
      return {bbob::kMixture};
    field.refuse(fmt::format("whole numbers from 1 to {}, as in \"1,3,7-9\", or else \"{}\" alone",
                             bbob::kFunctionCount, bbob::kMixtureKey));
  }
  return field.whole_set(1, bbob::kFunctionCount, bbob::kFunctionCount);
}

bool read_moved(const Field& field) { return field.one_of({"standard", "anywhere"}) == 1; }

std::vector<int> read_instances(const Field& field) {
  return field.whole_set(1, bbob::kLargestInstance, kMostCases);
}

std::vector<int> read_dimensions(const Field& field) {
  if (field.kind == Field::Kind::number)
    return {static_cast<int>(field.whole(bbob::kSmallestDimension, kLargestDimension))};
  return field.whole_set(bbob::kSmallestDimension, kLargestDimension, kLargestDimension);
}

std::vector<int> read_own_dimensions(const Field& table, bool is_users) {
  if (const Field* several = table.find("dimensions")) {
    if (table.find("dimension") != nullptr) several->fail("stands beside dimension; give only one");
    return read_dimensions(*several);
  }
  const Field& field = table.require("dimension", "the number of variables");
  return is_users ? std::vector{static_cast<int>(field.whole(1, kMostVariables))}
                  : read_dimensions(field);
}

void check_size(const Problem& problem, const Field& table, std::int64_t dimensions = 1) {
  const std::int64_t cases = case_count(problem) * dimensions;
  if (cases <= kMostCases && cases * problem.runs <= kMostRunsPerCandidate) return;
  table.fail(fmt::format(
      "has {} cases (functions times instances{}) of {} runs each; allowed: {} cases and {} runs "
      "in all",
      cases, dimensions > 1 ? " times dimensions" : "", problem.runs, kMostCases,
      kMostRunsPerCandidate));
}

std::int64_t read_budget(const Field& table, int dimension) {
  const Field* per_dimension = table.find("budget_per_dimension");
  if (per_dimension == nullptr) {
    return table.require("budget", "the evaluations per run, or budget_per_dimension")
        .whole(1, kLargestBudget);
  }
  if (table.find("budget") != nullptr) per_dimension->fail("stands beside budget; give only one");
  return dimension * per_dimension->whole(1, kLargestBudget / dimension);
}

/// Both ends, and the powers of 10^(1/per_decade) between them, computed as the default ones are.
std::vector<double> target_grid(double top, double bottom, int per_decade) {
  constexpr double kApart = 1 + 1e-9;
  std::vector<double> targets{bottom};
  for (int exponent = -300; targets.back() < top; ++exponent) {
    const double decade = parse_number(fmt::format("1e{}", exponent)).value_or(0);
    if (10 * decade < bottom) continue;
    for (int step = 0; step < per_decade && targets.back() < top; ++step) {
      const double target = decade * scalar::pow(10, static_cast<double>(step) / per_decade);
      if (target > bottom * kApart) targets.push_back(target * kApart < top ? target : top);
    }
  }
  return targets;
}

std::vector<double> read_target_grid(const Field& table) {
  table.allow_keys({"max", "min", "per_decade"});
  const Field* max = table.find("max");
  const Field* min = table.find("min");
  const Field* per_decade = table.find("per_decade");
  const double top = max ? max->number(kSmallestTargetOnGrid, kLargestTarget) : 1e8;
  const double bottom = min ? min->number(kSmallestTargetOnGrid, kLargestTarget) : 1e-8;
  if (bottom > top) table.refuse("a min (1e-8 unless given) not above the max (1e8 unless given)");
  return target_grid(top, bottom, per_decade ? static_cast<int>(per_decade->whole(1, 100)) : 5);
}

/// They are distances from the optimum, or, if that is unknown, values to multiply by `value_sign`.
std::vector<double> read_targets(const Field& field, std::optional<double> value_sign) {
  std::vector<double> targets;
  if (field.kind == Field::Kind::table) {
    if (value_sign == -1) field.refuse("with maximize, a list of values, or else an optimum too");
    targets = read_target_grid(field);
  } else {
    for (const Field& item : field.items()) {
      targets.push_back(value_sign.value_or(1) *
                        item.number(value_sign ? -kLargestTarget : 0, kLargestTarget));
    }
  }
  std::ranges::sort(targets, std::greater{});
  if (std::ranges::adjacent_find(targets) != targets.end()) field.refuse("each target once");
  if (std::ssize(targets) > kMostTargets) {
    field.refuse(fmt::format("{} targets at most", kMostTargets));
  }
  return targets;
}

/// One kind of a problem's cases.
struct CasePlan {
  Problem problem;  ///< Without dimension and budget.
  std::vector<int> dimensions;
};

std::optional<int> first_shared(const std::vector<int>& a, const std::vector<int>& b) {
  const auto found = std::ranges::find_first_of(a, b);
  return found == a.end() ? std::nullopt : std::optional(*found);
}

std::optional<CasePlan> read_test(const Field& table, const CasePlan& own) {
  CasePlan test = own;
  BbobSet& set = test.problem.bbob;
  const Field* last = nullptr;
  const auto read = [&](std::string_view key, auto& value, const auto& reader) {
    if (const Field* field = table.find(key)) value = reader(*(last = field));
  };
  read("test_optimum", set.moved, read_moved);
  read("test_dimensions", test.dimensions, read_dimensions);
  read("test_functions", set.functions, read_functions);
  read("test_instances", set.instances, read_instances);
  if (last == nullptr) return {};
  check_size(test.problem, *last, std::ssize(test.dimensions));
  const BbobSet& seen = own.problem.bbob;
  const std::optional<int> function = first_shared(set.functions, seen.functions);
  const std::optional<int> instance = first_shared(set.instances, seen.instances);
  const std::optional<int> dimension = first_shared(test.dimensions, own.dimensions);
  if (function && instance && dimension && set.moved == seen.moved) {
    last->refuse(
        fmt::format("cases that tuning never sees, and it sees instance {} of {} in dimension {}",
                    *instance, bbob::short_name({{*function}}), *dimension));
  }
  return test;
}

/// `spans_dimensions` tells whether the whole problem does.
SharedCases cases_from(const CasePlan& plan, const Field& table, bool spans_dimensions) {
  std::vector<Problem> problems;
  for (const int dimension : plan.dimensions) {
    Problem& problem = problems.emplace_back(plan.problem);
    problem.dimension = dimension;
    problem.budget = read_budget(table, dimension);
  }
  if (problems.size() > 1) return std::make_shared<PooledCases>(std::move(problems));
  auto cases = std::make_shared<CmaCases>(std::move(problems.front()));
  if (spans_dimensions) cases->dimensions = plan.dimensions;
  return cases;
}

std::optional<CasePlan> read_objective_test(const Field& table, const CasePlan& own,
                                            const UserObjective& seen) {
  const Field* field = table.find("test_instances");
  if (field == nullptr) return {};
  const std::vector<int> instances = read_instances(*field);
  if (const std::optional<int> both = first_shared(instances, seen.instances)) {
    field->refuse(fmt::format("instances that tuning never sees, and it sees {}", *both));
  }
  CasePlan test = own;
  test.problem.user = read_objective(table, own.dimensions.front(), instances, seen.source.folder);
  check_size(test.problem, *field);
  return test;
}

void check_keys(const Field& table, bool is_users) {
  std::vector<std::string_view> keys{
      "name",      "functions",    "dimension",  "budget",          "budget_per_dimension",
      "instances", "runs",         "targets",    "test_functions",  "test_instances",
      "measure",   "test_optimum", "dimensions", "test_dimensions", "batch"};
  keys.insert(keys.end(), objective_keys().begin(), objective_keys().end());
  table.allow_keys(keys);
  constexpr std::string_view kBbobKeys[] = {"functions", "test_functions", "test_optimum",
                                            "dimensions", "test_dimensions"};
  for (const std::string_view key : is_users ? kBbobKeys : objective_keys()) {
    if (const Field* field = table.find(key); field != nullptr && key != "optimum") {
      field->fail(is_users ? "is for BBOB, and cannot stand beside command or library"
                           : "is for an objective of your own, and needs command or library");
    }
  }
}

Field option_field(std::string key, std::string option, std::string_view text) {
  return {.path = std::move(option),
          .key = std::move(key),
          .kind = parse_number(text) ? Field::Kind::number : Field::Kind::text,
          .spelling = std::string(trimmed(text))};
}

}  // namespace

TuningProblem read_problem(const Field& table, const std::filesystem::path& folder) {
  const bool is_users = table.find("command") != nullptr || table.find("library") != nullptr;
  check_keys(table, is_users);
  Problem problem;
  if (!is_users) {
    problem.bbob.functions = read_functions(
        table.require("functions", "BBOB numbers, as in [20], or else command or library"));
    if (const Field* field = table.find("optimum")) problem.bbob.moved = read_moved(*field);
  }
  const std::vector<int> dimensions = read_own_dimensions(table, is_users);
  read_budget(table, dimensions.back());  // Mistakes are named in the usual order of the keys.
  problem.name = is_users ? "objective" : bbob::short_name(problem.bbob);
  if (const Field* field = table.find("name"))
    problem.name = field->line_of_text(kLongestProblemName);
  if (const Field* field = table.find("instances")) problem.bbob.instances = read_instances(*field);
  if (is_users)
    problem.user = read_objective(table, dimensions.front(), problem.bbob.instances, folder);
  if (const Field* field = table.find("runs")) {
    problem.runs = static_cast<int>(field->whole(1, kMostRunsPerCandidate));
  }
  if (const Field* field = table.find("targets")) {
    const bool are_values = is_users && table.find("optimum") == nullptr;
    problem.targets =
        read_targets(*field, are_values ? std::optional(sign_of(problem)) : std::nullopt);
  }
  if (const Field* field = table.find("measure")) problem.measure = read_measure(*field);
  if (const Field* field = table.find("batch"))
    problem.batch = static_cast<int>(field->whole(1, kLargestLambda));
  check_size(problem, table, std::ssize(dimensions));
  const CasePlan own{problem, dimensions};
  const std::optional<CasePlan> test =
      problem.user ? read_objective_test(table, own, *problem.user) : read_test(table, own);
  const bool spans_dimensions = test && test->dimensions != dimensions;
  return {problem.name, cases_from(own, table, spans_dimensions),
          test ? cases_from(*test, table, spans_dimensions) : nullptr};
}

TuningProblem problem_from_options(const ProblemOptions& options) {
  const Field table{
      .path = "the problem",
      .kind = Field::Kind::table,
      .children = {
          option_field("functions", "--function", options.functions),
          option_field("dimension", "--dimension", options.dimension),
          options.budget_is_per_dimension
              ? option_field("budget_per_dimension", "--budget-per-dimension", options.budget)
              : option_field("budget", "--budget", options.budget),
          option_field("instances", options.instances_option, options.instances),
          option_field("runs", "--runs", options.runs),
          option_field("measure", "--measure", options.measure),
          option_field("optimum", "--optimum", options.optimum),
      }};
  return read_problem(table);
}

}  // namespace cmatune
