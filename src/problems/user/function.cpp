#include "problems/user/function.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <stdexcept>

#include "base/text.hpp"

namespace cmatune {
namespace {

class CallableFunction final : public UserFunction {
 public:
  CallableFunction(const ObjectiveSource& source, int instance)
      : source_(source), instance_(instance) {}

  std::optional<Failure> evaluate(const Evaluations& batch,
                                  const std::function<void()>& /*heartbeat*/) override {
    for (int i = 0; i < batch.count; ++i)
      batch.values[i] = source_.callable(batch.point(i), instance_);
    return {};
  }

 private:
  const ObjectiveSource& source_;
  int instance_;
};

std::string event_text(int instance, std::span<const double> point, const Failure& failure) {
  std::string line;
  append_point(line, point);
  return fmt::format("{} at the point {} of instance {}", failure.what, trimmed(line), instance);
}

std::string reason_text(int instance, std::span<const double> point, const Failure& failure) {
  const std::string_view details = trimmed(failure.details);
  const std::string event = event_text(instance, point, failure);
  if (details.empty()) return event;
  return fmt::format("{}: {}", event, trimmed(details.substr(details.rfind('\n') + 1)));
}

[[noreturn]] void give_up(const ObjectiveSource& source, int instance,
                          std::span<const double> point, const Failure& failure) {
  std::string message =
      fmt::format("the objective {} {}", describe(source), event_text(instance, point, failure));
  if (source.retries > 0)
    message += fmt::format(", in the last of {} attempts", source.retries + 1);
  if (!trimmed(failure.details).empty()) {
    message += fmt::format(". Its error output ends:\n{}\n", trimmed(failure.details));
  } else {
    message += ". ";
  }
  throw std::runtime_error(message + "With failures = \"worst\" such points rank last instead");
}

}  // namespace

std::unique_ptr<UserFunction> open_function(const ObjectiveSource& source, int instance) {
  using Kind = ObjectiveSource::Kind;
  if (source.kind == Kind::command) return open_command(source, instance);
  if (source.kind == Kind::command_per_point) return open_command_per_point(source, instance);
  if (source.kind == Kind::library) return open_library(source, instance);
  return std::make_unique<CallableFunction>(source, instance);
}

std::vector<FailedPoint> evaluate_persistently(UserFunction& function,
                                               const ObjectiveSource& source, int instance,
                                               const Evaluations& batch,
                                               const std::function<void()>& heartbeat) {
  std::vector<FailedPoint> failed;
  // After a failure points go singly until the one to blame is known, and while it is retried.
  bool singly = false;
  int attempts = 0;
  for (int next = 0; next < batch.count;) {
    const Evaluations part = batch.part(next, singly ? 1 : batch.count - next);
    const std::optional<Failure> failure = function.evaluate(part, heartbeat);
    if (!failure) {
      next += part.count;
      singly = singly && attempts == 0;
      attempts = 0;
      continue;
    }
    next += failure->index;
    singly = true;
    if (!failure->certain || ++attempts <= source.retries) continue;
    if (!source.failures_rank_last) give_up(source, instance, batch.point(next), *failure);
    failed.push_back({next, reason_text(instance, batch.point(next), *failure)});
    batch.values[next++] = NAN;
    singly = false;
    attempts = 0;
  }
  return failed;
}

std::string describe(const ObjectiveSource& source) {
  return in_quotes(fmt::to_string(fmt::join(source.words, " ")));
}

void append_point(std::string& text, std::span<const double> point) {
  for (const double coordinate : point) {
    char digits[32];
    // A whole number is written out, so that a program can read it as an integer.
    const bool whole = std::abs(coordinate) < 1e15 && coordinate == std::floor(coordinate);
    char* const end =
        whole ? std::to_chars(digits, std::end(digits), static_cast<long>(coordinate)).ptr
              : std::to_chars(digits, std::end(digits), coordinate).ptr;
    *end = ' ';
    text.append(digits, end + 1);
  }
  text.back() = '\n';
}

}  // namespace cmatune
