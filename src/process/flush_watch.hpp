#pragma once

#include <algorithm>

namespace cmatune {

/// Decides when to end the input of a silent command, which makes it give up any answers that it
/// holds back and loses nothing but the process. Time alone cannot tell one that does not flush
/// from one that is slow, so no verdict here is final, and a wrong one only costs starts.
class FlushWatch {
 public:
  /// Whether to end the input with the batch, without waiting. Now and then this is false for one
  /// batch, so that a command that does flush can show it.
  [[nodiscard]] bool holds_answers_back(double now) const { return now < next_trial_; }

  [[nodiscard]] bool is_overdue(double silence) const { return silence > patience_; }

  /// `silence` is the longest in a batch that was waited for.
  void note_answers(double silence, bool had_hung_up, double now) {
    // A slow command takes no notice of its input's end; one that does not flush answers at once.
    if (had_hung_up && silence < 1.25 * patience_) {
      patience_ = 2 * silence;
      if (++stalls_ >= kConvincingStalls) stop_waiting(silence, now);
    } else {
      stalls_ = 0;
      allow(silence);
    }
  }

  /// Whether the timeout may have been due to answers that are held back.
  bool excuses_timeout(double silence, double now) {
    if (stalls_ > 0) stop_waiting(silence, now);
    return stalls_ > 0;
  }

  /// The next wait is longer than this silence.
  void allow(double silence) { patience_ = std::max(patience_, 4 * silence); }

 private:
  static constexpr int kConvincingStalls = 3;

  void stop_waiting(double silence, double now) { next_trial_ = now + 20 * silence; }

  double patience_ = 1;
  int stalls_ = 0;  ///< Batches in a row that were answered just after the input ended.
  double next_trial_ = 0;
};

}  // namespace cmatune
