#include "parallel/liveness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "parallel/polling.hpp"

namespace cmatune {

Liveness::Liveness(Mailbox& mailbox, Report report, double patience)
    : mailbox_(mailbox), report_(std::move(report)), patience_(patience), ranks_(mailbox.ranks()) {
  ranks_.front().left = true;
}

std::optional<Message> Liveness::poll() {
  std::optional<Message> message = mailbox_.poll();
  if (!message) return message;
  Rank& sender = ranks_[message->rank];
  if (message->subject == Subject::hello) sender.host = decode<Place>(message->body).host;
  if (message->subject == Subject::goodbye) sender.left = true;
  sender.since = listened_;
  sender.pinged = false;
  if (std::exchange(sender.silent, false)) report_(name_of(message->rank) + " answers again.");
  return message;
}

void Liveness::check(double now) {
  find_silent(now);
  for (int rank = 1; rank < std::ssize(ranks_); ++rank) {
    if (!ranks_[rank].pinged && listened_ - ranks_[rank].since > patience_ / 10) {
      ping(rank, Subject::ping);
    }
  }
}

bool Liveness::dismiss_ranks() {
  while (poll()) {
  }
  for (int rank = 1; rank < std::ssize(ranks_); ++rank) ping(rank, Subject::quit);
  const auto is_awaited = [](const Rank& rank) { return !rank.left && !rank.silent; };
  const double start = listened_;
  while (listened_ - start <= patience_ && std::ranges::any_of(ranks_, is_awaited)) {
    if (poll()) continue;
    pause_after(listened_ - start);
    find_silent(clock_seconds());
  }
  if (!std::ranges::all_of(ranks_, &Rank::left)) {
    report_(
        "Not all ranks have ended, so MPI is told to abort them. That changes neither the results "
        "nor the exit status; the launcher's notice can be ignored.");
    return false;
  }
  for (int rank = 1; rank < std::ssize(ranks_); ++rank) mailbox_.send({rank, Subject::release});
  return true;
}

void Liveness::ping(int rank, Subject subject) {
  mailbox_.send({rank, subject});
  if (!std::exchange(ranks_[rank].pinged, true)) ranks_[rank].since = listened_;
}

void Liveness::find_silent(double now) {
  constexpr double kLongestGap = 0.1;
  listened_ += std::min(now - std::exchange(last_check_, now), kLongestGap);
  for (int rank = 1; rank < std::ssize(ranks_); ++rank) {
    Rank& other = ranks_[rank];
    if (other.silent || !other.pinged || listened_ - other.since <= patience_) continue;
    other.silent = true;
    report_(fmt::format("{} has not answered for {} s; the job goes on without it.", name_of(rank),
                        patience_));
  }
}

std::string Liveness::name_of(int rank) const {
  const std::string& host = ranks_[rank].host;
  return fmt::format("Rank {} on {}", rank, host.empty() ? "an unknown host" : host);
}

}  // namespace cmatune
