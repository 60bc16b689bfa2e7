// An objective as a long-lived command that answers each line of its input with a number.
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cctype>
#include <list>
#include <mutex>
#include <stdexcept>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "problems/objective.hpp"
#include "problems/user/function.hpp"
#include "process/conversation.hpp"
#include "process/flush_watch.hpp"

namespace cmatune {
namespace {

constexpr const char* kOneLinePerPoint =
    "It must write one number per point, and anything else to standard error";

/// The command's process for one instance.
struct Server {
  Server(const ObjectiveSource& source, int its_instance)
      : instance(its_instance),
        conversation({source.words, source.folder, instance}, source.folder, reaper) {}

  /// Gives it some time to end by itself, and so to finish its own files. Returns the first line
  /// that it still writes.
  std::string dismiss(double seconds = 1) {
    std::string first;
    conversation.hang_up();
    for (const double start = clock_seconds(); clock_seconds() < start + seconds;) {
      const bool running = conversation.exchange();
      while (const auto line = conversation.next_line()) {
        if (first.empty()) first = *line;
      }
      if (!running) break;
    }
    return first;
  }

  int instance;
  Reaper reaper;
  Conversation conversation;
  bool has_answered = false;
};

/// A banner may hold the time or a process's id.
std::string without_digits(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  return text;
}

/// Each process takes five descriptors, and the usual soft limit of 1,024 is for a dozen threads.
void allow_many_descriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::clamp<rlim_t>(65'536, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

class CommandFunction final : public UserFunction {
 public:
  explicit CommandFunction(const ObjectiveSource& source) : source_(source) {
    allow_many_descriptors();
  }

  ~CommandFunction() override {
    for (Server& server : servers_) server.dismiss();
  }

  std::optional<Failure> evaluate(const Evaluations& batch,
                                  const std::function<void()>& heartbeat) override {
    Server& server = bring_to_front(batch.instance);
    try {
      std::optional<Failure> failure = converse(server, batch, heartbeat);
      if (failure) {
        failure->details = server.conversation.error_output();
        servers_.pop_front();
      } else if (server.conversation.has_hung_up()) {
        server.dismiss();
        servers_.pop_front();
      }
      return failure;
    } catch (...) {
      // Its answers would be taken for those of the next batch.
      servers_.pop_front();
      throw;
    }
  }

 private:
  Server& bring_to_front(int instance) {
    const auto found = std::ranges::find(servers_, instance, &Server::instance);
    if (found != servers_.end()) {
      servers_.splice(servers_.begin(), servers_, found);
      return servers_.front();
    }
    if (std::ssize(servers_) == kMostProcesses) {
      servers_.back().dismiss();
      servers_.pop_back();
    }
    return servers_.emplace_front(source_, instance);
  }

  std::optional<Failure> converse(Server& server, const Evaluations& batch,
                                  const std::function<void()>& heartbeat) {
    Conversation& command = server.conversation;
    for (int i = 0; i < batch.count; ++i) append_point(command.outbox(), batch.point(i));
    double last_answer = clock_seconds();
    const bool waits = !flush_watch_.holds_answers_back(last_answer);
    if (!waits) hang_up_at_once(command);
    double longest_silence = 0;
    for (int answered = 0; answered < batch.count;) {
      const bool running = command.exchange();
      const double silence = clock_seconds() - last_answer;
      const int before = answered;
      while (const auto line = command.next_line()) {
        const std::optional<double> value = parse_number(*line);
        if (!value)
          return not_a_number(server, *line, std::min(answered, batch.count - 1), silence);
        if (answered == batch.count) refuse_surplus(*line);
        batch.values[answered++] = *value;
        server.has_answered = has_answered_ = true;
      }
      // It may have died on a later point before it flushed this one's answer.
      const bool certain = answered + 1 == batch.count || !source_.patience.failures_rank_last;
      if (answered > before) {
        longest_silence = std::max(longest_silence, silence);
        last_answer += silence;
      } else if (!running) {
        // Some commands drop their work when their input ends.
        const bool was_cut_off = waits && command.has_hung_up();
        if (was_cut_off) note_cut_off(silence);
        return Failure{.index = answered,
                       .what = command.ending() + " without an answer",
                       .certain = certain && !was_cut_off,
                       .at_start = !command.has_read_input()};
      } else if (silence > source_.patience.timeout) {
        const bool excused =
            !command.has_hung_up() && flush_watch_.excuses_timeout(silence, clock_seconds());
        return Failure{
            .index = answered,
            .what =
                fmt::format("gave no answer within the timeout of {} s", source_.patience.timeout),
            .advice = "It must flush its output after each answer; if it does, raise timeout",
            .certain = certain && !excused};
      } else {
        if (flush_watch_.is_overdue(silence)) command.hang_up();
        heartbeat();
      }
    }
    // Surplus numbers that come slowly look like answers, but to points that it has not read.
    if (command.has_unread_input()) refuse_surplus(fmt::to_string(batch.values[batch.count - 1]));
    if (waits) flush_watch_.note_answers(longest_silence, command.has_hung_up(), clock_seconds());
    return {};
  }

  void hang_up_at_once(Conversation& command) const {
    command.hang_up();
    static std::once_flag told;
    tell_once(told,
              "seems to answer only once its input has ended, so it is "
              "started anew for each batch of points, which is slow. It should read a line at a "
              "time and flush its output after each answer, as print(value, flush=True) does in "
              "Python and fflush(stdout) in C");
  }

  void note_cut_off(double silence) {
    flush_watch_.allow(silence);
    if (has_answered_ || ++cut_offs_ < 2) return;
    static std::once_flag told;
    tell_once(told,
              "has given no answer so far, not even when its input was ended. Answers belong on "
              "standard output. It is waited for, up to its timeout if it has one");
  }

  /// Once for all threads.
  void tell_once(std::once_flag& told, std::string_view text) const {
    std::call_once(told, [&] {
      fmt::print(stderr, "cmatune: the objective {} {}\n", describe(source_), text);
    });
  }

  Failure not_a_number(const Server& server, std::string_view line, int index, double silence) {
    if (!server.has_answered && is_banner(line, server.instance, silence)) {
      return {
          .what = fmt::format("printed {} as it started, which is not a number,", in_quotes(line)),
          .advice = kOneLinePerPoint,
          .at_start = true};
    }
    return {.index = index,
            .what = fmt::format("answered {}, which is not a number,", in_quotes(line)),
            .advice = kOneLinePerPoint};
  }

  /// Whether the command also prints this line when it is given no point.
  bool is_banner(std::string_view line, int instance, double silence) {
    if (!banner_) banner_ = Server(source_, instance).dismiss(1 + 2 * silence);
    return !banner_->empty() && without_digits(*banner_) == without_digits(std::string(line));
  }

  [[noreturn]] void refuse_surplus(std::string_view line) const {
    throw std::runtime_error(
        fmt::format("the objective {} wrote more numbers than it was given points, such as {}. {}",
                    describe(source_), in_quotes(line), kOneLinePerPoint));
  }

  const ObjectiveSource& source_;
  FlushWatch flush_watch_;
  std::optional<std::string> banner_;
  bool has_answered_ = false;
  int cut_offs_ = 0;
  std::list<Server> servers_;  ///< The most recently used first.
};

}  // namespace

std::unique_ptr<UserFunction> open_command(const ObjectiveSource& source) {
  return std::make_unique<CommandFunction>(source);
}

}  // namespace cmatune
