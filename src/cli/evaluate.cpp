#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <functional>
#include <istream>
#include <string>
#include <system_error>
#include <vector>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cma/limits.hpp"
#include "cma_target/cma_cases.hpp"
#include "cma_target/problem_options.hpp"
#include "cmatune/error.hpp"
#include "input/point_table.hpp"
#include "problems/bbob/suite.hpp"
#include "problems/point_evaluator.hpp"

namespace cmatune {
namespace {

/// Standard input, with a call before each wait for more of it.
class WatchedInput final : public std::streambuf {
 public:
  explicit WatchedInput(std::function<void()> before_waiting)
      : before_waiting_(std::move(before_waiting)) {}

 private:
  int_type underflow() override {
    before_waiting_();
    const ssize_t count = read(STDIN_FILENO, block_.data(), block_.size());
    if (count < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot read standard input");
    }
    setg(block_.data(), block_.data(), block_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(block_.front());
  }

  std::function<void()> before_waiting_;
  std::array<char, 65'536> block_{};
};

void print_values(const std::vector<double>& values) {
  std::string text;
  for (const double value : values) {
    // The sign of a NaN varies between CPUs.
    const double shown = std::isnan(value) ? std::abs(value) : value;
    char digits[32];
    text.append(digits,
                std::to_chars(digits, std::end(digits), shown, std::chars_format::general, 17).ptr);
    text += '\n';
  }
  if (std::fputs(text.c_str(), stdout) == EOF || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write standard output");
  }
}

/// Every whole line is answered before more input is awaited, and before a bad line is reported.
void answer_points(const Problem& problem) {
  PointEvaluator evaluate(problem, 0, active_isa());
  std::vector<double> unanswered;
  const auto answer = [&] {
    print_values(evaluate(unanswered));
    unanswered.clear();
  };
  WatchedInput bytes(answer);
  std::istream input(&bytes);
  PointTable table(input, "standard input", problem.dimension);
  try {
    for (auto point = table.next(); !point.empty(); point = table.next()) {
      unanswered.insert(unanswered.end(), point.begin(), point.end());
    }
  } catch (const InputError&) {
    answer();
    throw;
  }
  answer();
}

ExitStatus run_evaluate(const Arguments& arguments) {
  const auto integer = [&](std::string_view name, int min, int max) {
    return std::to_string(arguments.integer(name, min, max));
  };
  const Problem problem = cma_problem(
      *problem_from_options(
           {.functions = arguments.text("--function"),
            .dimension = integer("--dimension", bbob::kSmallestDimension, kLargestDimension),
            .instances = integer("--instance", 1, bbob::kLargestInstance),
            .optimum = arguments.text("--optimum")})
           .own);
  if (case_count(problem) > 1) {
    throw InputError(fmt::format("--function is {}; allowed: one function, from 1 to {}, or {}",
                                 in_quotes(arguments.text("--function")), bbob::kFunctionCount,
                                 bbob::kMixtureKey));
  }
  answer_points(problem);
  return ExitStatus::done;
}

}  // namespace

Command evaluate_command() {
  return {.name = "evaluate",
          .summary = "Prints a BBOB function's value at each point on standard input, one per line",
          .example = "echo 0.5 -1 | cmatune evaluate --function 20 --dimension 2 --instance 1",
          .options = {{"--function", "F", "The BBOB function, 1 to 24, or ma-bbob", true},
                      {"--dimension", "D", "How many coordinates a point has, 2 to 100", true},
                      {"--instance", "I", "The function's instance", false, "1"},
                      optimum_option()},
          .run = run_evaluate};
}

}  // namespace cmatune
