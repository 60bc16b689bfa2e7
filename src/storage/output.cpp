#include "storage/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <system_error>
#include <thread>

#include "base/clock.hpp"
#include "cmatune/error.hpp"
#include "storage/additions.hpp"
#include "storage/hdf5.hpp"

namespace cmatune {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

fs::path partial_path(const fs::path& output) { return output.string() + ".partial"; }

/// Removes a file that was never finished.
struct Fragment {
  fs::path path;
  ~Fragment() { unlink(path.c_str()); }
};

/// Whatever its mode is to be, a file that is being written needs these.
constexpr mode_t kOwnerWrites = S_IRUSR | S_IWUSR;

/// For a file that holds the same data as `model`, and is never open to more people.
File open_like(const fs::path& path, int flags, const fs::path& model) {
  File file(path, O_RDWR | O_CREAT | flags, identity_of(model) ? kOwnerWrites : 0666);
  file.copy_permissions(model, kOwnerWrites);
  return file;
}

bool try_lock_journal(const File& journal, const fs::path& output) try {
  return journal.try_lock();
} catch (const std::system_error& error) {
  if (journal.size() == 0) unlink(journal.path().c_str());
  throw InputError(fmt::format(
      "--output is {}, on a file system that gives no fcntl locks ({}); they keep two jobs from "
      "writing one file. Choose an --output on another file system, such as a local disk, or ask "
      "for this one to be mounted with locks: on Lustre that is the option flock",
      output.string(), error.code().message()));
}

}  // namespace

fs::path journal_path(const fs::path& results) { return results.string() + ".journal"; }

void check_names_a_file(const fs::path& output) {
  if (output.has_filename()) return;
  throw InputError(fmt::format("--output is \"{}\"; allowed: a file's name", output.string()));
}

void check_folder_is_writable(const fs::path& output) {
  if (access(folder_of(output).c_str(), W_OK | X_OK) == 0) return;
  throw InputError(fmt::format("--output is {}, but its folder cannot be written: {}",
                               output.string(), std::generic_category().message(errno)));
}

// The ranks of a killed mpirun outlive it by a second or so, and a resume should not fail for that.
File locked_journal(const fs::path& output) try {
  constexpr double kPatience = 3;
  const fs::path path = journal_path(output);
  for (const double start = clock_seconds(); clock_seconds() < start + kPatience;) {
    File file = open_like(path, 0, output);
    // A job that was finishing may have removed this very file before it let go of the lock.
    if (try_lock_journal(file, output) &&
        identity_of(path).value_or(FileIdentity{}).inode == file.status().st_ino) {
      fs::remove(partial_path(output));
      // Syncing a file does not save its name.
      File(folder_of(output), O_RDONLY).sync();
      return file;
    }
    std::this_thread::sleep_for(Seconds(0.02));
  }
  throw InputError(fmt::format("another job is writing {}; wait for it, or choose another --output",
                               output.string()));
} catch (const std::system_error& error) {
  throw InputError(error.what());
}

bool publish_by_rename(const fs::path& output, const std::optional<FileIdentity>& replaced,
                       const std::function<bool(const fs::path&)>& write) {
  const Fragment partial{partial_path(output)};
  const fs::path model = identity_of(output) ? output : journal_path(output);
  const File file = open_like(partial.path, O_EXCL, model);
  try {
    if (!write(partial.path)) return false;
    if (replaced && identity_of(output) == replaced) copy_additions(output, partial.path);
  } catch (const hdf5::Error& error) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", output.string(), error.what()));
  }
  file.copy_permissions(model);
  file.sync();
  if (const auto now_there = identity_of(output); now_there && now_there != replaced) {
    throw std::runtime_error(
        fmt::format("another program has written {} meanwhile; move it away", output.string()));
  }
  fs::rename(partial.path, output);
  File(folder_of(output), O_RDONLY).sync();
  return true;
}

}  // namespace cmatune
