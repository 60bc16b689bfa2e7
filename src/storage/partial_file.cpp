#include "storage/partial_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "cmatune/error.hpp"

namespace cmatune {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

File new_file(const fs::path& path, mode_t mode) {
  unlink(path.c_str());
  return {path, O_RDWR | O_CREAT | O_EXCL, mode};
}

}  // namespace

PartialFile::PartialFile(const fs::path& name, fs::path target, mode_t mode)
    : target_(std::move(target)), file_(new_file(name, mode)) {}

PartialFile::~PartialFile() {
  if (!committed_) unlink(file_.path().c_str());
}

void PartialFile::commit(const std::function<void()>& check) {
  file_.sync();
  check();
  fs::rename(file_.path(), target_);
  committed_ = true;
  sync_folder_of(target_);
}

void sync_folder_of(const fs::path& path) { File(folder_of(path), O_RDONLY).sync(); }

void check_folder_is_writable(const fs::path& output) {
  if (access(folder_of(output).c_str(), W_OK | X_OK) == 0) return;
  throw InputError(fmt::format("--output is {}, but its folder cannot be written: {}",
                               output.string(), std::generic_category().message(errno)));
}

}  // namespace cmatune
