#include "storage/store.hpp"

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

fs::path partial_path(const fs::path& output) { return output.string() + ".partial"; }

/// Whatever its mode is to be, a file that is being written needs these.
constexpr mode_t kOwnerWrites = S_IRUSR | S_IWUSR;

/// For a file that holds the same data as `model`, and is never open to more people.
mode_t first_mode(const fs::path& model) { return identity_of(model) ? kOwnerWrites : 0666; }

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

fs::path output_named_by(fs::path path) {
  if (path.extension() == ".journal" && !identity_of(journal_path(path))) path.replace_extension();
  return followed(path);
}

Store::Store(const fs::path& path) : path_(followed(path)), file_(identity_of(path_)) {
  if (!path_.has_filename() || path == "-")
    throw InputError(fmt::format("--output is \"{}\"; allowed: a file's name", path.string()));
  if (const fs::path meant = output_named_by(path); meant != path_) {
    throw InputError(
        fmt::format("--output is {}, which is the name of a journal; give {} to go on with its job",
                    path.string(), meant.string()));
  }
}

// The ranks of a killed mpirun outlive it by a second or so, and a resume should not fail for that.
File Store::lock_journal() try {
  constexpr double kPatience = 3;
  const fs::path path = journal_path(path_);
  for (const double start = clock_seconds(); clock_seconds() < start + kPatience;) {
    File file(path, O_RDWR | O_CREAT, first_mode(path_));
    file.copy_permissions(path_, kOwnerWrites);
    // A job that was finishing may have removed this very file before it let go of the lock.
    if (try_lock_journal(file, path_) &&
        identity_of(path).value_or(FileIdentity{}).inode == file.status().st_ino) {
      fs::remove(partial_path(path_));
      sync_folder_of(path_);
      file_ = identity_of(path_);
      return file;
    }
    std::this_thread::sleep_for(Seconds(0.02));
  }
  throw InputError(fmt::format("another job is writing {}; wait for it, or choose another --output",
                               path_.string()));
} catch (const std::system_error& error) {
  throw InputError(error.what());
}

void Store::remove_journal() const { unlink(journal_path(path_).c_str()); }

bool Store::publish(const std::function<bool(const fs::path&)>& write) const {
  const fs::path model = identity_of(path_) ? path_ : journal_path(path_);
  PartialFile partial(partial_path(path_), path_, first_mode(model));
  partial.file().copy_permissions(model, kOwnerWrites);
  try {
    if (!write(partial.file().path())) return false;
    if (file_ && identity_of(path_) == file_) copy_additions(path_, partial.file().path());
  } catch (const hdf5::Error& error) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path_.string(), error.what()));
  }
  partial.file().copy_permissions(model);
  partial.commit([&] {
    if (const auto now_there = identity_of(path_); !now_there || now_there == file_) return;
    throw std::runtime_error(
        fmt::format("another program has written {} meanwhile; move it away", path_.string()));
  });
  return true;
}

}  // namespace cmatune
