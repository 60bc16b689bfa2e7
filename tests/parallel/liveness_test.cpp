#include "parallel/liveness.hpp"

#include <gmock/gmock.h>

#include <deque>

namespace cmatune {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;

/// Rank 0's mailbox, in simulated time. Ranks 1 and 2 answer at once, unless rank 2 is frozen.
class LivenessTest : public testing::Test, public Mailbox {
 protected:
  LivenessTest() { inbox_.push_back({2, Subject::hello, 0, encode(Place{"node7"})}); }

  [[nodiscard]] int ranks() const override { return 3; }
  Liveness& liveness() override { return liveness_; }

  void send(const Message& message) override {
    const Subject answer = message.subject == Subject::quit ? Subject::goodbye : Subject::alive;
    (frozen_ && message.rank == 2 ? held_ : inbox_).push_back({message.rank, answer});
  }

  std::optional<Message> poll() override {
    if (inbox_.empty()) return std::nullopt;
    const Message message = inbox_.front();
    inbox_.pop_front();
    return message;
  }

  void listen(double seconds) {
    for (const double end = now_ + seconds; now_ < end; now_ += 0.02) {
      while (liveness_.poll()) {
      }
      liveness_.check(now_);
    }
  }

  void thaw() {
    frozen_ = false;
    inbox_.insert(inbox_.end(), held_.begin(), held_.end());
  }

  double now_ = 0;
  bool frozen_ = false;
  std::deque<Message> inbox_;
  std::deque<Message> held_;
  std::vector<std::string> reports_;
  Liveness liveness_{*this, [this](const std::string& line) { reports_.push_back(line); }};
};

TEST_F(LivenessTest, ARankThatOnlyAnswersPingsIsNeverSilent) {
  listen(3600);
  EXPECT_TRUE(liveness_.dismiss_ranks());
  EXPECT_THAT(reports_, IsEmpty());
}

TEST_F(LivenessTest, NamesAFrozenRankOnceAndSendsItOnePing) {
  frozen_ = true;
  listen(10);
  EXPECT_FALSE(liveness_.is_silent(2));
  listen(600);
  EXPECT_TRUE(liveness_.is_silent(2));
  EXPECT_FALSE(liveness_.is_silent(1));
  EXPECT_EQ(held_.size(), 1);
  thaw();
  listen(1);
  EXPECT_FALSE(liveness_.is_silent(2));
  EXPECT_THAT(reports_, ElementsAre(StartsWith("Rank 2 on node7 has not answered for 10 s"),
                                    "Rank 2 on node7 answers again."));
}

TEST_F(LivenessTest, BlamesNoRankForAPauseOfTheWholeJob) {
  frozen_ = true;
  listen(2);
  now_ += 3600;
  listen(1);
  thaw();
  listen(20);
  EXPECT_THAT(reports_, IsEmpty());
}

TEST_F(LivenessTest, ASilentRankCannotBeDismissed) {
  frozen_ = true;
  listen(12);
  EXPECT_FALSE(liveness_.dismiss_ranks());
}

}  // namespace
}  // namespace cmatune
