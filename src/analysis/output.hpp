// Files and folders that a command writes. Nothing is replaced unless the user said so, and no file
// appears under its name before it is whole.
#pragma once

#include <csignal>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/partial_file.hpp"

namespace cmatune {

struct OutputPath {
  std::filesystem::path path;  ///< For a file, "-" is standard output.
  bool replace = false;
};

/// Ctrl-C and TERM wait until this is destroyed, so that there is time to clear up.
class InterruptionHold {
 public:
  InterruptionHold();
  InterruptionHold(const InterruptionHold&) = delete;
  ~InterruptionHold();

  /// Throws if one of them is waiting.
  void check() const;

 private:
  sigset_t earlier_mask_{};
};

/// Made before the work, so that a bad path is an InputError at once. Without `commit` it leaves
/// nothing behind.
class OutputFile {
 public:
  explicit OutputFile(OutputPath target);

  void write(std::string_view text);
  void commit();

 private:
  const File& partial();

  OutputPath target_;
  std::optional<InterruptionHold> hold_;
  std::optional<PartialFile> partial_;
  std::uint64_t size_ = 0;
};

struct FolderFile {
  std::filesystem::path path;  ///< From the folder.
  std::string text;
};

/// It must be new or empty, but for what a killed command left. With `replace`, files of the same
/// names are replaced and others kept.
class OutputFolder {
 public:
  explicit OutputFolder(OutputPath target);

  /// Writes all the files and then calls `last`. However that fails, the same command works again.
  void write(const std::vector<FolderFile>& files, const std::function<void()>& last = {}) const;

 private:
  [[nodiscard]] bool is_unused() const;
  void check_target() const;

  OutputPath target_;
};

/// The text's ASCII letters and digits, with one underscore in place of whatever is between them.
std::string file_name_part(std::string_view text);

}  // namespace cmatune
