#include "problems/user/retrying_function.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"
#include "problems/random_point.hpp"

namespace cmatune {
namespace {

/// A run's points lie close together, so even this many failures only call for a wider look.
constexpr int kSuspectFailures = 50;
/// A model that works on 5% of its box fails on all of these once in 30,000 times.
constexpr int kTrialPoints = 200;
/// Where no point is to blame, these only rule out a passing fault.
constexpr int kTrialStarts = 10;

std::string event_text(const Evaluations& batch, const Failure& failure) {
  std::string line;
  append_point(line, batch.point(0));
  return fmt::format("{} at the point {} of instance {}", failure.what, trimmed(line),
                     batch.instance);
}

std::string reason_text(const Evaluations& batch, const Failure& failure) {
  const std::string_view details = trimmed(failure.details);
  if (details.empty()) return event_text(batch, failure);
  return fmt::format("{}: {}", event_text(batch, failure),
                     trimmed(details.substr(details.rfind('\n') + 1)));
}

/// Follows the event with the error output, the failure's own advice and `last_advice`.
[[noreturn]] void give_up(std::string message, const Failure& failure,
                          std::string_view last_advice) {
  const std::string_view details = trimmed(failure.details);
  const char* gap = ". ";
  if (!details.empty()) {
    message += fmt::format(". Its error output ends:\n{}", details);
    gap = "\n";
  }
  if (!failure.advice.empty()) message += std::exchange(gap, ". ") + failure.advice;
  throw std::runtime_error(fmt::format("{}{}{}", message, gap, last_advice));
}

constexpr const char* kNoPointToBlame = "It fails as it starts, whatever the point";

}  // namespace

std::vector<FailedPoint> RetryingFunction::evaluate(const Evaluations& batch,
                                                    const std::function<void()>& heartbeat) {
  if (!function_) function_ = open_function(objective_.source);
  std::vector<FailedPoint> failed;
  // After a failure points go singly until the one to blame is known, and while it is retried.
  bool singly = false;
  int attempts = 0;
  for (int next = 0; next < batch.count;) {
    const Evaluations part = batch.part(next, singly ? 1 : batch.count - next);
    const std::optional<Failure> failure = function_->evaluate(part, heartbeat);
    if (!failure || failure->index > 0) note_answer(batch.instance, part.point(0));
    if (!failure) {
      next += part.count;
      singly = singly && attempts == 0;
      attempts = 0;
      continue;
    }
    next += failure->index;
    singly = true;
    if (!failure->certain || ++attempts <= objective_.source.patience.retries) continue;
    note_failure(batch.part(next, 1), *failure, heartbeat);
    failed.push_back({next, reason_text(batch.part(next, 1), *failure)});
    batch.values[next++] = NAN;
    singly = false;
    attempts = 0;
  }
  return failed;
}

void RetryingFunction::note_answer(int instance, std::span<const double> point) {
  InstanceState& state = instances_[instance];
  state.good_point.assign(point.begin(), point.end());
  state.failed_in_a_row = 0;
}

void RetryingFunction::note_failure(const Evaluations& batch, const Failure& failure,
                                    const std::function<void()>& heartbeat) {
  const ObjectiveSource& source = objective_.source;
  InstanceState& state = instances_[batch.instance];
  if (source.patience.failures_rank_last) {
    if (++state.failed_in_a_row == kSuspectFailures || failure.at_start) {
      require_an_answer(batch.instance, heartbeat);
    }
    return;
  }
  std::string message =
      fmt::format("the objective {} {}", describe(source), event_text(batch, failure));
  if (source.patience.retries > 0) {
    message += fmt::format(", in the last of {} attempts", source.patience.retries + 1);
  }
  give_up(message, failure,
          failure.at_start ? kNoPointToBlame
                           : "If it fails on some points only, failures = \"worst\" ranks those "
                             "last and goes on");
}

void RetryingFunction::require_an_answer(int instance, const std::function<void()>& heartbeat) {
  std::vector<std::vector<double>> likeliest{objective_.box.start, instances_[instance].good_point};
  std::erase_if(likeliest, [](const auto& point) { return point.empty(); });
  std::vector<double> point(objective_.box.dimension());
  double value = 0;
  const Evaluations trial{point.data(), &value, 1, static_cast<int>(point.size()), instance};
  const Frame frame(objective_.box, Precision::box);
  // The same points on every rank, so that all come to one verdict.
  Random random(Stream(instance).child("trial"));
  for (int tried = 1, failed_starts = 0;; ++tried) {
    if (likeliest.empty()) {
      draw_point(frame, random, point);
    } else {
      std::ranges::copy(likeliest.back(), point.begin());
      likeliest.pop_back();
    }
    std::optional<Failure> failure;
    do {
      failure = function_->evaluate(trial, heartbeat);
    } while (failure && !failure->certain);
    if (!failure) return note_answer(instance, point);
    heartbeat();
    failed_starts = failure->at_start ? failed_starts + 1 : 0;
    if (tried < kTrialPoints && failed_starts < kTrialStarts) continue;
    give_up(fmt::format("the objective {} fails on every point, {} from all over the box included. "
                        "Last it {}",
                        describe(objective_.source), tried, event_text(trial, *failure)),
            *failure,
            failure->at_start
                ? kNoPointToBlame
                : "If it works in a small part of the box, set start to a point there");
  }
}

}  // namespace cmatune
