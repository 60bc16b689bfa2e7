#pragma once

#include <functional>

#include "storage/file.hpp"

namespace cmatune {

/// A file that appears under its name only once it is whole. Unless committed, it leaves nothing.
class PartialFile {
 public:
  /// `name` is the one that it has until then. Nobody else may be using it.
  PartialFile(const std::filesystem::path& name, std::filesystem::path target, mode_t mode = 0666);
  PartialFile(const PartialFile&) = delete;
  ~PartialFile();

  [[nodiscard]] const File& file() const { return file_; }
  /// `check` comes just before the rename, and throws if the target must not be replaced.
  void commit(const std::function<void()>& check);

 private:
  std::filesystem::path target_;
  File file_;
  bool committed_ = false;
};

/// Syncing a file does not save its name.
void sync_folder_of(const std::filesystem::path& path);

/// Throws InputError.
void check_folder_is_writable(const std::filesystem::path& output);

}  // namespace cmatune
