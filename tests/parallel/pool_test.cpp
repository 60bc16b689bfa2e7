#include "parallel/pool.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <deque>
#include <thread>

#include "base/clock.hpp"
#include "cmatune/error.hpp"
#include "parallel/liveness.hpp"
#include "parallel/serve.hpp"

namespace cmatune {
namespace {

constexpr int kFails = -1;
constexpr int kNeverEnds = -2;

/// Multiplies by the number in the setup.
class Multiplier final : public Worker {
 public:
  explicit Multiplier(std::string_view setup) : factor_(decode<int>(setup)) {}

  Bytes work(std::string_view request, const Heartbeat& heartbeat) override {
    const int number = decode<int>(request);
    if (number == kFails) throw InputError("no good");
    for (; number == kNeverEnds; heartbeat()) std::this_thread::sleep_for(Seconds(1e-3));
    return encode(number * factor_);
  }

 private:
  int factor_;
};

std::unique_ptr<Worker> make_multiplier(std::string_view setup) {
  return std::make_unique<Multiplier>(setup);
}

/// Finishes when it has `wanted` replies.
struct Products final : Coordinator {
  Products(std::vector<int> given, std::size_t count) : numbers(std::move(given)), wanted(count) {}

  std::optional<Task> next_task() override {
    if (next == numbers.size()) return std::nullopt;
    return Task{encode(numbers[next++]), 1,
                [this](std::string_view reply) { replies.insert(decode<int>(reply)); }};
  }
  [[nodiscard]] bool finished() const override { return replies.size() == wanted; }
  [[nodiscard]] bool tasks_are_repeatable() const override { return repeatable; }

  bool repeatable = true;
  std::vector<int> numbers;
  std::size_t wanted;
  std::size_t next = 0;
  std::multiset<int> replies;
};

/// Ranks that are threads of the test.
class Ranks {
 public:
  explicit Ranks(int count, const WorkerFactory& factory = make_multiplier, double patience = 60)
      : inboxes_(count), cut_off_(count) {
    for (int rank = 0; rank < count; ++rank) boxes_.emplace_back(*this, rank);
    liveness_.emplace(
        first(), [this](const std::string& line) { reports.push_back(line); }, patience);
    for (int rank = 1; rank < count; ++rank) {
      servers_.emplace_back([this, rank, factory] { serve(boxes_[rank], factory); });
    }
  }
  ~Ranks() {
    for (auto& cut_off : cut_off_) cut_off = false;
    EXPECT_TRUE(Liveness(
                    first(), [](const std::string&) {}, 60)
                    .dismiss_ranks());
  }

  Mailbox& first() { return boxes_.front(); }
  /// Its messages wait meanwhile.
  void cut_off(int rank) { cut_off_[rank] = true; }

  std::vector<std::string> reports;
  std::atomic<int> answered_pings = 0;

 private:
  struct Box final : Mailbox {
    Box(Ranks& all, int own) : owner(all), rank(own) {}
    Liveness& liveness() override { return owner.liveness_.value(); }
    [[nodiscard]] int ranks() const override { return static_cast<int>(owner.inboxes_.size()); }
    void send(const Message& message) override {
      const std::scoped_lock lock(owner.mutex_);
      owner.inboxes_[message.rank].emplace_back(message).rank = rank;
      if (message.subject == Subject::alive) ++owner.answered_pings;
    }
    std::optional<Message> poll() override {
      const std::scoped_lock lock(owner.mutex_);
      if (owner.inboxes_[rank].empty() || owner.cut_off_[rank]) return std::nullopt;
      const Message message = owner.inboxes_[rank].front();
      owner.inboxes_[rank].pop_front();
      return message;
    }
    Ranks& owner;
    int rank;
  };

  std::mutex mutex_;
  std::vector<std::deque<Message>> inboxes_;
  std::vector<std::atomic<bool>> cut_off_;
  std::deque<Box> boxes_;
  std::optional<Liveness> liveness_;
  std::vector<std::jthread> servers_;
};

class PoolOf : public testing::TestWithParam<std::pair<int, int>> {
 protected:
  Ranks ranks_{GetParam().second};
  Pool pool_{make_multiplier, GetParam().first, &ranks_.first()};
};

TEST_P(PoolOf, AnswersEachTaskOnceInEachPhase) {
  for (const int factor : {2, 3}) {
    Products products({}, 500);
    std::multiset<int> expected;
    for (int i = 0; i < 500; ++i) {
      products.numbers.push_back(i);
      expected.insert(i * factor);
    }
    pool_.run(encode(factor), products);
    EXPECT_EQ(products.replies, expected);
  }
}

TEST_P(PoolOf, ThrowsAWorkersErrorAndAbandonsTheOtherTasks) {
  Products products({kNeverEnds, kFails, kNeverEnds}, 3);
  EXPECT_THROW(pool_.run(encode(1), products), InputError);
  Products afterwards({7}, 1);
  pool_.run(encode(2), afterwards);
  EXPECT_EQ(afterwards.replies, std::multiset{14});
}

TEST_P(PoolOf, EndsWhenTheCoordinatorHasFinished) {
  Products products({kNeverEnds, 5}, 1);
  pool_.run(encode(2), products);
  EXPECT_EQ(products.replies, std::multiset{10});
}

INSTANTIATE_TEST_SUITE_P(ThreadsAndRanks, PoolOf,
                         testing::Values(std::pair{3, 1}, std::pair{1, 2}, std::pair{1, 4}));

TEST(Pool, GivesTheTasksOfASilentRankToOthersInEachPhase) {
  Ranks ranks(3, make_multiplier, 0.5);
  Pool pool(make_multiplier, 1, &ranks.first());
  ranks.cut_off(2);
  for (const int factor : {2, 3}) {
    Products products({1, 10, 100}, 3);
    products.repeatable = false;
    pool.run(encode(factor), products);
    EXPECT_EQ(products.replies, (std::multiset{factor, 10 * factor, 100 * factor}));
  }
  EXPECT_THAT(ranks.reports, testing::Contains(testing::StartsWith("Rank 2 on ")));
}

/// Makes no heartbeat, like a user's library.
struct Blocking final : Worker {
  explicit Blocking(std::function<void()> given) : call(std::move(given)) {}
  Bytes work(std::string_view request, const Heartbeat& /*heartbeat*/) override {
    call();
    return Bytes(request);
  }
  std::function<void()> call;
};

TEST(Pool, ARankAnswersPingsFromInsideACallThatMakesNoHeartbeat) {
  std::function<void()> call;
  const WorkerFactory factory = [&](std::string_view) { return std::make_unique<Blocking>(call); };
  Ranks ranks(2, factory, 20);
  std::atomic<int> calls = 0;
  call = [&] {
    ++calls;
    while (ranks.answered_pings < 2) std::this_thread::sleep_for(Seconds(1e-3));
  };
  Products products({1, 2}, 2);
  products.repeatable = false;
  Pool(factory, 1, &ranks.first()).run({}, products);
  EXPECT_EQ(calls, 2);
  EXPECT_THAT(ranks.reports, testing::IsEmpty());
}

TEST(Wire, RefusesEveryShortenedRecordAndAnImpossibleLength) {
  using Nested = std::vector<std::optional<std::vector<std::string>>>;
  const Nested value{std::nullopt, std::vector<std::string>{"", "text"}};
  const Bytes bytes = encode(value);
  EXPECT_EQ(decode<Nested>(bytes), value);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(decode<Nested>(bytes.substr(0, size)), DecodeError);
  }
  EXPECT_THROW(decode<std::vector<double>>(encode(std::uint64_t{1} << 61)), DecodeError);
}

}  // namespace
}  // namespace cmatune
