// An objective as a command that is started for each point, in an empty folder.
#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "base/text.hpp"
#include "problems/user/function.hpp"
#include "process/conversation.hpp"

namespace cmatune {
namespace {

std::filesystem::path make_scratch_root() {
  std::string path = absolute(std::filesystem::temp_directory_path() / "cmatune-XXXXXX");
  if (mkdtemp(path.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + path);
  }
  return path;
}

class PerPointFunction final : public UserFunction {
 public:
  explicit PerPointFunction(const ObjectiveSource& source) : source_(source) {}

  std::optional<Failure> evaluate(const Evaluations& batch,
                                  const std::function<void()>& heartbeat) override try {
    for (int i = 0; i < batch.count; ++i) {
      if (std::optional<Failure> failure = run_once(batch.part(i, 1), heartbeat)) {
        reaper_.reset();
        failure->index = i;
        return failure;
      }
    }
    return {};
  } catch (...) {
    reaper_.reset();
    throw;
  }

 private:
  std::optional<Failure> run_once(const Evaluations& batch,
                                  const std::function<void()>& heartbeat) {
    if (!reaper_) reaper_.emplace(scratch_root_ = make_scratch_root());
    const std::filesystem::path folder = scratch_root_ / std::to_string(++started_);
    create_directory(folder);
    std::string line;
    append_point(line, batch.point(0));
    if (!(std::ofstream(folder / "point.txt") << line << std::flush)) {
      throw std::system_error(errno, std::generic_category(), "cannot write in " + folder.string());
    }

    Conversation command({source_.words, source_.folder, batch.instance}, folder, *reaper_);
    command.outbox() = line;
    const auto fail = [&](std::string what, const char* advice) {
      return Failure{0, std::move(what), command.error_output(), advice};
    };
    const std::optional<std::string> answer =
        command.last_line(source_.patience.timeout, heartbeat);
    if (!answer) {
      return fail(fmt::format("did not end within the timeout of {} s", source_.patience.timeout),
                  "If it needs longer, raise timeout");
    }
    if (!command.succeeded()) {
      return fail(
          command.ending(),
          has_answered_
              ? ""
              : "It runs in an empty folder, so its own files must be named through {folder}");
    }
    const std::optional<double> number = parse_number(*answer);
    if (!number) {
      return fail(fmt::format("ended on the line {}, which is not a number,", in_quotes(*answer)),
                  "Its last line on standard output must be the value alone");
    }
    batch.values[0] = *number;
    has_answered_ = true;
    // What cannot go now goes with the reaper.
    std::error_code ignored;
    remove_all(folder, ignored);
    return {};
  }

  const ObjectiveSource& source_;
  std::uint64_t started_ = 0;
  bool has_answered_ = false;
  std::filesystem::path scratch_root_;
  std::optional<Reaper> reaper_;
};

}  // namespace

std::unique_ptr<UserFunction> open_command_per_point(const ObjectiveSource& source) {
  return std::make_unique<PerPointFunction>(source);
}

}  // namespace cmatune
