#include "process/flush_watch.hpp"

#include <gtest/gtest.h>

namespace cmatune {
namespace {

/// Answers that each come as soon as the input has ended, at the time 0.
FlushWatch after_stalls(int count) {
  FlushWatch watch;
  for (int i = 0; i < count; ++i) {
    double silence = 0;
    while (!watch.is_overdue(silence)) silence += 0.01;
    watch.note_answers(silence, true, 0);
  }
  return watch;
}

TEST(FlushWatch, StopsWaitingAfterThreeStallsButNotForEver) {
  EXPECT_FALSE(after_stalls(2).holds_answers_back(0));
  FlushWatch watch = after_stalls(3);
  EXPECT_TRUE(watch.holds_answers_back(60));
  EXPECT_FALSE(watch.holds_answers_back(100));
  watch.note_answers(0.1, false, 100);
  EXPECT_FALSE(watch.holds_answers_back(100));
  EXPECT_FALSE(watch.excuses_timeout(5, 100));
}

TEST(FlushWatch, WaitsLongerForASlowCommand) {
  FlushWatch watch;
  watch.note_answers(1.02, true, 0);
  watch.note_answers(4.9, true, 0);
  EXPECT_FALSE(watch.holds_answers_back(0));
  EXPECT_FALSE(watch.is_overdue(19));
}

TEST(FlushWatch, ATimeoutAfterAStallIsTriedAgainWithoutWaiting) {
  FlushWatch watch = after_stalls(1);
  EXPECT_TRUE(watch.excuses_timeout(1.5, 0));
  EXPECT_TRUE(watch.holds_answers_back(0));
}

}  // namespace
}  // namespace cmatune
