#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.hpp"
#include "input/limits.hpp"
#include "process/command_keys.hpp"
#include "runner/runner_cases.hpp"
#include "runner/tables.hpp"

namespace cmatune {
namespace {

constexpr int kLargestInstance = 1'000'000'000;
constexpr std::size_t kLongestInstance = 4'096;

/// Named ones are numbered in their order, after `numbered_before`.
std::vector<RunnerInstance> read_instances(const Field& field, int numbered_before) {
  const std::span<const Field> items = field.items();
  // "007" is a name, which must reach the runner as it is.
  const auto is_range = [](const Field& item) {
    const std::string& text = item.spelling;
    const bool is_padded =
        text.size() > 1 && text[0] == '0' && std::isdigit(static_cast<unsigned char>(text[1])) != 0;
    return item.kind == Field::Kind::number ||
           (!is_padded && text.find_first_not_of("0123456789,- ") == std::string::npos);
  };
  std::vector<RunnerInstance> instances;
  if (std::ranges::all_of(items, is_range)) {
    for (const int number : field.whole_set(0, kLargestInstance, kMostCases))
      instances.push_back({number, std::to_string(number)});
    return instances;
  }
  if (std::ssize(items) > kMostCases) field.refuse(fmt::format("{} instances at most", kMostCases));
  std::set<std::string> names;
  for (const Field& item : items) {
    instances.push_back({++numbered_before, item.line_of_text(kLongestInstance)});
    if (item.spelling.find('*') != std::string::npos)
      item.refuse("a list that names each file; patterns are not expanded");
    if (!names.insert(item.spelling).second)
      item.fail(fmt::format("holds {} twice; allowed: each once", item.shown()));
  }
  return instances;
}

void require_unseen(const Field& field, std::span<const RunnerInstance> held_out,
                    std::span<const RunnerInstance> seen) {
  std::set<std::string_view> names;
  std::set<int> numbers;
  for (const auto& [number, name] : seen) {
    names.insert(name);
    numbers.insert(number);
  }
  for (const auto& [number, name] : held_out) {
    if (names.contains(name))
      field.refuse(
          fmt::format("instances that tuning never sees, and it sees {}", in_quotes(name)));
    if (numbers.contains(number))
      field.refuse(fmt::format(
          "names, or numbers above {}, since named instances are numbered from 1", seen.size()));
  }
}

RunnerProgram read_program(const Field& table, const std::filesystem::path& folder) {
  RunnerProgram program{
      read_words(table.require("runner", "a program, as every problem does if one has a runner")),
      folder};
  if (const Field* field = table.find("keep_alive")) program.keep_alive = field->flag();
  program.patience = read_patience(table);
  return program;
}

}  // namespace

TuningProblem read_runner_problem(const Field& table, const std::filesystem::path& folder,
                                  const std::shared_ptr<const RunnerParameters>& parameters) {
  RunnerProblem problem{.parameters = parameters, .program = read_program(table, folder)};
  table.allow_keys({"name", "runner", "instances", "test_instances", "runs", "cost_scale",
                    "keep_alive", "timeout", "retries", "failures"});
  if (const Field* field = table.find("name"))
    problem.name = field->line_of_text(kLongestProblemName);
  if (const Field* field = table.find("instances")) problem.instances = read_instances(*field, 0);
  if (const Field* field = table.find("cost_scale"))
    problem.axis = static_cast<CostAxis>(field->one_of({"auto", "linear", "log"}));
  RunnerProblem test = problem;
  const Field* held_out = table.find("test_instances");
  if (held_out != nullptr) {
    test.instances = read_instances(*held_out, problem.instances.back().number);
    test.is_held_out = true;
    require_unseen(*held_out, test.instances, problem.instances);
  }
  if (const Field* field = table.find("runs")) {
    const auto cases = std::max(std::ssize(problem.instances), std::ssize(test.instances));
    problem.runs = test.runs = static_cast<int>(field->whole(1, kMostRunsPerCandidate / cases));
  }
  return {problem.name, std::make_shared<RunnerCases>(problem),
          held_out != nullptr ? std::make_shared<RunnerCases>(test) : nullptr};
}

}  // namespace cmatune
