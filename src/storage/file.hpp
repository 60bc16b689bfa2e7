#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "base/wire.hpp"

namespace cmatune {

/// An open file or folder. Errors are std::system_error, and name it.
class File {
 public:
  /// `flags` and `mode` are those of open(2). Child processes do not inherit it.
  File(std::filesystem::path path, int flags, mode_t mode = 0666);
  File(File&& other) noexcept;
  ~File();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] struct stat status() const;
  [[nodiscard]] std::uint64_t size() const { return status().st_size; }

  /// Shorter than `count` only at the end of the file.
  [[nodiscard]] Bytes read(std::uint64_t offset, std::size_t count) const;
  void write(std::uint64_t offset, std::string_view bytes) const;
  void truncate(std::uint64_t size) const;
  void sync() const;
  /// Starts writing to the disk what `sync` would, and returns.
  void start_sync() const;

  /// Gives it the owner, group, mode and access list of `model`, as far as this process may, and
  /// adds `more` to the mode. Does nothing unless both are plain files.
  void copy_permissions(const std::filesystem::path& model, mode_t more = 0) const;

  /// The system releases the lock when this process ends, however it ends.
  [[nodiscard]] bool try_lock() const;
  [[nodiscard]] bool is_locked_elsewhere() const;

 private:
  [[noreturn]] void fail(std::string_view verb) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Tells a file from any other that has had its name.
struct FileIdentity {
  ino_t inode = 0;
  off_t size = 0;
  std::int64_t modified = 0;

  bool operator==(const FileIdentity&) const = default;
};

/// What a symbolic link names, whether that exists or not; any other path as it is.
std::filesystem::path followed(std::filesystem::path path);

/// Empty if there is no such file.
std::optional<FileIdentity> identity_of(const std::filesystem::path& path);

}  // namespace cmatune
