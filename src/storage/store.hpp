#pragma once

#include <functional>

#include "storage/partial_file.hpp"

namespace cmatune {

/// Where the journal of these results is.
std::filesystem::path journal_path(const std::filesystem::path& results);

/// The HDF5 file that a reader means by `path`, with links followed. A killed job may have left
/// only its journal, which is then what a shell completes to.
std::filesystem::path output_named_by(std::filesystem::path path);

/// The output of `tune`, `benchmark` or `minimize`. Results go to a journal as they come, and the
/// HDF5 file is made from it, by rename. So a kill at any moment leaves that file absent or whole,
/// and the job resumable.
class Store {
 public:
  /// Changes nothing. Throws InputError unless it names a file, and no journal.
  explicit Store(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// The HDF5 file that was there at first, or when the journal was locked.
  [[nodiscard]] const std::optional<FileIdentity>& file() const { return file_; }

  /// Opens or creates the journal, locked for as long as it is open, and clears away what a killed
  /// job half wrote. Throws InputError if another job holds it, or if it cannot be locked at all.
  File lock_journal();
  void remove_journal() const;

  /// Has `write` make the file under another name, and renames it unless that returns false. It
  /// gets the permissions of `file`, and what users have added to that. Any other file is left
  /// alone, with an error.
  bool publish(const std::function<bool(const std::filesystem::path&)>& write) const;

 private:
  std::filesystem::path path_;
  std::optional<FileIdentity> file_;
};

}  // namespace cmatune
