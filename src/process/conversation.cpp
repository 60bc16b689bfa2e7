#include "process/conversation.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cstring>
#include <system_error>

#include <fmt/ranges.h>
#include "base/clock.hpp"
#include "base/text.hpp"
#include "cmatune/error.hpp"

namespace cmatune {
namespace {

constexpr std::size_t kLongestReply = 65'536;
constexpr std::size_t kErrorTail = 1'500;

Launch launch_of(const CommandLine& command, const std::filesystem::path& folder) {
  Launch launch{command.words, environment_without_mpi(), folder};
  for (std::string& word : launch.words) {
    if (command.instance) boost::replace_all(word, "{instance}", std::to_string(*command.instance));
    boost::replace_all(word, "{folder}", command.folder.string());
  }
  launch.words.insert(launch.words.end(), command.arguments.begin(), command.arguments.end());
  std::string& program = launch.words.front();
  if (program.find('/') != std::string::npos) program = command.folder / program;
  std::erase_if(launch.environment, [](const std::string& variable) {
    return variable.starts_with("CMATUNE_INSTANCE=") || variable.starts_with("PWD=");
  });
  if (command.instance)
    launch.environment.push_back(fmt::format("CMATUNE_INSTANCE={}", *command.instance));
  launch.environment.push_back(fmt::format("PWD={}", folder.string()));
  return launch;
}

}  // namespace

std::string quoted_words(std::span<const std::string> words) {
  return in_quotes(fmt::to_string(fmt::join(words, " ")));
}

Conversation::Conversation(const CommandLine& command, const std::filesystem::path& folder,
                           Reaper& reaper)
    : reaper_(reaper) {
  Pipe output;
  Pipe errors;
  Launch launch = launch_of(command, folder);
  launch.input = input_.reading;
  launch.output = output.writing;
  launch.errors = errors.writing;
  try {
    child_ = reaper.start(launch);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format(
        "command {} cannot be started: {}; allowed: a program on the PATH, or one with a path "
        "from {}, as in \"./model\", then each argument in quotes of its own",
        quoted_words(command.words), error.code().message(), command.folder.string()));
  }
  output_ = std::move(output.reading);
  errors_ = std::move(errors.reading);
  for (const int ours : {int{input_.writing}, int{output_}, int{errors_}})
    fcntl(ours, F_SETFL, O_NONBLOCK);
}

void Conversation::send() {
  if (!outbox_.empty()) {
    const ssize_t sent = write(input_.writing, outbox_.data(), outbox_.size());
    if (sent > 0) {
      outbox_.erase(0, sent);
      sent_ += sent;
    }
  }
  if (outbox_.empty() && hanging_up_) input_.writing.close();
}

std::size_t Conversation::waiting_in_pipe() const {
  int waiting = 0;
  ioctl(input_.reading, FIONREAD, &waiting);
  return waiting;
}

bool Conversation::has_unread_input() const { return outbox_.size() + waiting_in_pipe() > 1; }

bool Conversation::receive(Descriptor& from, std::string& into) {
  if (from < 0) return false;
  std::array<char, 16'384> block;
  const ssize_t count = read(from, block.data(), block.size());
  if (count == 0) from.close();
  if (count > 0) into.append(block.data(), count);
  return count > 0;
}

bool Conversation::receive_errors() {
  const bool received = receive(errors_, error_tail_);
  if (error_tail_.size() > kErrorTail) error_tail_.erase(0, error_tail_.size() - kErrorTail);
  return received;
}

bool Conversation::exchange() {
  inbox_.erase(0, std::exchange(taken_, 0));
  if (status_) {
    // What it wrote is all in the pipe by now, though a child of its own may keep that open.
    drained_ = !receive(output_, inbox_);
    return !drained_;
  }
  send();
  pollfd waits[] = {{output_, POLLIN, 0},
                    {errors_, POLLIN, 0},
                    {outbox_.empty() ? -1 : int{input_.writing}, POLLOUT, 0}};
  // A command that has closed its output is usually about to end.
  const timespec patience{0, output_ < 0 ? 50'000 : 5'000'000};
  ppoll(waits, std::size(waits), &patience, nullptr);
  if (waits[1].revents != 0) receive_errors();
  if (waits[0].revents == 0 || !receive(output_, inbox_)) status_ = reaper_.reap(child_);
  return true;
}

std::optional<std::string_view> Conversation::next_line() {
  while (taken_ < inbox_.size()) {
    const std::string_view rest = std::string_view(inbox_).substr(taken_);
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos && !drained_ && rest.size() < kLongestReply) break;
    taken_ += end == std::string_view::npos ? rest.size() : end + 1;
    if (const std::string_view line = trimmed(rest.substr(0, end)); !line.empty()) return line;
  }
  return {};
}

std::optional<std::string> Conversation::last_line(double timeout,
                                                   const std::function<void()>& heartbeat) {
  hang_up();
  std::string last;
  const double start = clock_seconds();
  for (bool running = true; running; heartbeat()) {
    running = exchange();
    while (const auto said = next_line()) last = *said;
    if (running && clock_seconds() - start > timeout) return {};
  }
  return last;
}

std::string Conversation::ending() const {
  const int status = status_.value_or(0);
  if (!WIFSIGNALED(status)) return fmt::format("ended with status {}", WEXITSTATUS(status));
  return fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

std::string Conversation::error_output() {
  // A pipe holds four blocks; a command that never stops writing is not waited for.
  for (int block = 0; block < 8 && receive_errors();) ++block;
  std::string text = error_tail_;
  if (text.size() == kErrorTail) text.replace(0, std::min(text.find('\n'), kErrorTail / 2), "...");
  std::erase_if(text,
                [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 127; });
  return text;
}

}  // namespace cmatune
