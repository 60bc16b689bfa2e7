#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "process/process.hpp"

namespace cmatune {

/// A user's program and its arguments.
struct CommandLine {
  std::vector<std::string> words;
  /// Where relative paths start, and what {folder} stands for.
  std::filesystem::path folder;
  /// If set, what {instance} and the variable CMATUNE_INSTANCE stand for.
  std::optional<int> instance = {};
  /// They follow the words as they are.
  std::vector<std::string> arguments = {};
};

/// For messages.
std::string quoted_words(std::span<const std::string> words);

/// A running command of the user's, and the pipes to it. Nothing here blocks for long.
class Conversation {
 public:
  /// Runs it in `folder`. Throws InputError if it cannot be started.
  Conversation(const CommandLine& command, const std::filesystem::path& folder, Reaper& reaper);

  /// Text that is yet to be sent.
  std::string& outbox() { return outbox_; }
  /// Ends its input once the outbox is empty.
  void hang_up() { hanging_up_ = true; }
  [[nodiscard]] bool has_hung_up() const { return hanging_up_; }

  /// Whether more than the end of a line is still to be sent, or waits in the pipe.
  [[nodiscard]] bool has_unread_input() const;
  /// Whether it has taken any input at all.
  [[nodiscard]] bool has_read_input() const { return sent_ > waiting_in_pipe(); }

  /// Moves what text it can in both directions, waiting some milliseconds at most. False once the
  /// command has ended and all its output has been read.
  bool exchange();

  /// The next line that is not blank, valid until the next call. An endless line comes in parts.
  std::optional<std::string_view> next_line();

  /// Ends its input and waits for it to end. Programs talk, so only the last line that is not blank
  /// is kept. Empty if that takes longer than `timeout`.
  std::optional<std::string> last_line(double timeout, const std::function<void()>& heartbeat);

  [[nodiscard]] bool succeeded() const { return status_ == 0; }
  /// As in "ended with status 3".
  [[nodiscard]] std::string ending() const;
  /// The last lines, as printable text.
  std::string error_output();

 private:
  void send();
  [[nodiscard]] std::size_t waiting_in_pipe() const;
  /// False if there was nothing to read.
  static bool receive(Descriptor& from, std::string& into);
  bool receive_errors();

  Reaper& reaper_;
  pid_t child_;
  std::optional<int> status_;
  /// With both ends kept open, writing to a command that has died raises no SIGPIPE.
  Pipe input_;
  Descriptor output_;
  Descriptor errors_;
  bool hanging_up_ = false;
  bool drained_ = false;
  std::string outbox_;
  std::size_t sent_ = 0;
  std::string inbox_;
  std::size_t taken_ = 0;
  std::string error_tail_;
};

}  // namespace cmatune
