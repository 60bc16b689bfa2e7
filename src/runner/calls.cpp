#include "runner/calls.hpp"

#include <fmt/format.h>

#include <cmath>
#include <mutex>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "runner/arguments.hpp"

namespace cmatune {
namespace {

constexpr const char* kOutOfStep = "did not answer one line of input with one line of output";

RunnerReply failure_of(Conversation& runner, std::string what) {
  return {.failure = std::move(what), .error_output = runner.error_output()};
}

/// What follows the cost, such as the time that irace lets a runner add, is ignored.
RunnerReply reply_in(Conversation& runner, std::string_view line) {
  const std::optional<double> cost = parse_number(line.substr(0, line.find_first_of(" \t")));
  if (cost && !std::isnan(*cost) && *cost != -INFINITY) return {*cost};
  if (line.empty()) return failure_of(runner, "printed no cost");
  return failure_of(runner, fmt::format("printed {}, which does not begin with a number or Inf",
                                        in_quotes(line)));
}

}  // namespace

RunnerReply RunnerCalls::call(const std::vector<std::string>& arguments,
                              const Heartbeat& heartbeat) try {
  for (int attempt = 0;; ++attempt) {
    if (kept_ && kept_->has_hung_up()) end_processes();
    if (!reaper_) reaper_.emplace();
    RunnerReply reply =
        program_.keep_alive ? ask_kept(arguments, heartbeat) : start_one(arguments, heartbeat);
    if (!reply.failure.empty()) end_processes();
    if (reply.failure.empty() || attempt == program_.patience.retries) return reply;
  }
} catch (...) {
  end_processes();
  throw;
}

RunnerReply RunnerCalls::call_as_trial(const std::vector<std::string>& arguments,
                                       const Heartbeat& heartbeat) {
  // A runner need not end when its input does.
  constexpr double kLongestWait = 20;
  RunnerReply reply = call(arguments, heartbeat);
  if (!kept_) return reply;
  const std::optional<std::string> last = kept_->last_line(kLongestWait, heartbeat);
  if (last && reply_in(*kept_, *last).failure.empty()) reply = failure_of(*kept_, kOutOfStep);
  end_processes();
  return reply;
}

RunnerReply RunnerCalls::start_one(const std::vector<std::string>& arguments,
                                   const Heartbeat& heartbeat) {
  Conversation runner({.words = program_.words, .folder = program_.folder, .arguments = arguments},
                      program_.folder, *reaper_);
  const std::optional<std::string> line = runner.last_line(program_.patience.timeout, heartbeat);
  if (!line) return timed_out(runner);
  return runner.succeeded() ? reply_in(runner, *line) : failure_of(runner, runner.ending());
}

RunnerReply RunnerCalls::ask_kept(const std::vector<std::string>& arguments,
                                  const Heartbeat& heartbeat) {
  if (!kept_)
    kept_.emplace(CommandLine{program_.words, program_.folder}, program_.folder, *reaper_);
  Conversation& runner = *kept_;
  runner.outbox() += shell_line(arguments) + '\n';
  const double start = clock_seconds();
  const bool waits = !flush_watch_.holds_answers_back(start);
  static std::once_flag told;
  if (!waits)
    std::call_once(told, [&] {
      fmt::print(
          stderr,
          "cmatune: the runner {} seems to answer only once its input has ended, so it is started "
          "anew for each run. With keep_alive it should flush its output after each cost\n",
          quoted_words(program_.words));
    });
  for (double silence = 0; silence <= program_.patience.timeout; heartbeat()) {
    if (!waits || flush_watch_.is_overdue(silence)) runner.hang_up();
    const bool running = runner.exchange();
    silence = clock_seconds() - start;
    if (const auto line = runner.next_line()) {
      if (waits) flush_watch_.note_answers(silence, runner.has_hung_up(), clock_seconds());
      RunnerReply reply = reply_in(runner, *line);
      // A spare line would pass for the cost of the next run.
      const bool is_in_step = !runner.has_unread_input() && !runner.next_line();
      if (!reply.failure.empty())
        reply.failure += " (with keep_alive, only costs go to standard output)";
      if (is_in_step || !reply.failure.empty()) return reply;
      return failure_of(runner, kOutOfStep);
    }
    if (!running) return failure_of(runner, runner.ending() + " without an answer");
  }
  return timed_out(runner);
}

RunnerReply RunnerCalls::timed_out(Conversation& runner) const {
  return failure_of(
      runner, fmt::format("gave no cost within the timeout of {} s", program_.patience.timeout));
}

void RunnerCalls::end_processes() {
  kept_.reset();
  reaper_.reset();
}

}  // namespace cmatune
