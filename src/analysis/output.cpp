#include "analysis/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "cmatune/error.hpp"

namespace cmatune {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_output(const fs::path& path, std::string_view reason) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), reason));
}

bool holds_results(const fs::path& path) {
  constexpr std::string_view kHdf5Signature = "\x89HDF";
  return path.extension() == ".journal" ||
         File(path, O_RDONLY).read(0, kHdf5Signature.size()) == kHdf5Signature;
}

void check_file_target(const OutputPath& target) {
  const fs::path& path = target.path;
  if (!path.has_filename()) throw InputError("the output needs the name of a file");
  std::error_code ignored;
  if (!exists(path, ignored)) return;
  if (!is_regular_file(path)) refuse_output(path, "it is no plain file; - is standard output");
  if (holds_results(path)) refuse_output(path, "it holds results, which are never replaced");
  if (!target.replace) refuse_output(path, "it exists; --force replaces it");
}

// A folder's files are written in one of these inside it, and then moved up. The first also says
// that the folder held nothing of the user's, so that a kill needs no --force afterwards.
constexpr const char* kFillingFolder = ".cmatune-filling";
constexpr const char* kReplacingFolder = ".cmatune-replacing";

/// Removes files and folders when it is destroyed, the latest first.
struct Removal {
  std::vector<fs::path> paths;

  ~Removal() {
    std::error_code ignored;
    for (; !paths.empty(); paths.pop_back()) remove_all(paths.back(), ignored);
  }
};

}  // namespace

InterruptionHold::InterruptionHold() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, &earlier_mask_);
}

InterruptionHold::~InterruptionHold() { pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr); }

void InterruptionHold::check() const {
  sigset_t pending;
  sigpending(&pending);
  if (sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1) {
    throw std::runtime_error("interrupted");
  }
}

OutputFile::OutputFile(OutputPath target) : target_(std::move(target)) {
  if (target_.path == "-") return;
  check_file_target(target_);
  target_.path = followed(target_.path);
  check_folder_is_writable(target_.path);
}

// Not before it is needed, so that interrupting the work leaves nothing behind.
const File& OutputFile::partial() {
  if (!hold_) hold_.emplace();
  hold_->check();
  if (!partial_)
    partial_.emplace(fmt::format("{}.{}.partial", target_.path.string(), getpid()), target_.path);
  return partial_->file();
}

void OutputFile::write(std::string_view text) {
  if (target_.path != "-") {
    partial().write(size_, text);
    size_ += text.size();
  } else if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    throw std::system_error(errno, std::generic_category(), "cannot write standard output");
  }
}

void OutputFile::commit() {
  if (target_.path == "-") return;
  partial();
  // It may have appeared during the work.
  partial_->commit([&] { check_file_target(target_); });
}

OutputFolder::OutputFolder(OutputPath target) : target_(std::move(target)) {
  const fs::path& path = target_.path;
  if (path.empty() || path == "-") throw InputError("the output needs the name of a folder");
  std::error_code error;
  if (!exists(path, error)) {
    create_directories(path, error);
    if (error) refuse_output(path, error.message());
  }
  if (!is_directory(path)) refuse_output(path, "it is no folder");
  check_target();
}

bool OutputFolder::is_unused() const {
  return is_empty(target_.path) || exists(target_.path / kFillingFolder);
}

void OutputFolder::check_target() const {
  if (target_.replace || is_unused()) return;
  refuse_output(target_.path, "the folder is not empty; --force replaces files in it");
}

void OutputFolder::write(const std::vector<FolderFile>& files,
                         const std::function<void()>& last) const {
  const InterruptionHold hold;
  // Something may have appeared during the work.
  check_target();
  const fs::path& folder = target_.path;
  const bool was_unused = is_unused();
  const fs::path staging = folder / (was_unused ? kFillingFolder : kReplacingFolder);
  // After a kill the mark stays until the folder is whole, since files may have been moved up.
  const bool was_killed = exists(folder / kFillingFolder);
  Removal on_failure;
  if (!was_killed) on_failure.paths.push_back(staging);
  for (const auto& [path, text] : files) {
    hold.check();
    check_file_target({folder / path, true});
    create_directories((staging / path).parent_path());
    const File file(staging / path, O_WRONLY | O_CREAT | O_TRUNC);
    file.write(0, text);
    file.sync();
  }
  for (const FolderFile& file : files) {
    const fs::path top = folder / *file.path.begin();
    if (was_unused && !exists(top)) on_failure.paths.push_back(top);
    create_directories((folder / file.path).parent_path());
    fs::rename(staging / file.path, followed(folder / file.path));
  }
  if (last) last();
  on_failure.paths.clear();
  remove_all(staging);
}

std::string file_name_part(std::string_view text) {
  std::string name;
  bool apart = false;
  for (const unsigned char letter : text) {
    const bool kept = std::isalnum(letter) != 0;
    if (kept && apart && !name.empty()) name += '_';
    if (kept) name += static_cast<char>(letter);
    apart = !kept;
  }
  return name;
}

}  // namespace cmatune
