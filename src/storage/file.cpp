#include "storage/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace cmatune {
namespace {

struct flock whole_file_lock() {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET};
}

}  // namespace

// Without O_NONBLOCK, opening a named pipe would hang.
File::File(std::filesystem::path path, int flags, mode_t mode)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), flags | O_CLOEXEC | O_NONBLOCK, mode)) {
  if (descriptor_ < 0) fail((flags & O_CREAT) != 0 ? "write" : "open");
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

struct stat File::status() const {
  struct stat result {};
  if (fstat(descriptor_, &result) != 0) fail("examine");
  return result;
}

Bytes File::read(std::uint64_t offset, std::size_t count) const {
  Bytes bytes(count, '\0');
  std::size_t done = 0;
  while (done < count) {
    const ssize_t got = pread(descriptor_, bytes.data() + done, count - done, offset + done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("read");
    if (got > 0) done += got;
  }
  bytes.resize(done);
  return bytes;
}

void File::write(std::uint64_t offset, std::string_view bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t put =
        pwrite(descriptor_, bytes.data() + done, bytes.size() - done, offset + done);
    if (put < 0 && errno != EINTR) fail("write");
    if (put > 0) done += put;
  }
}

void File::truncate(std::uint64_t size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail("write");
}

void File::sync() const {
  // EINVAL: the file system cannot sync a folder, and needs no such thing.
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

// Only a hint: `sync` reports any error.
void File::start_sync() const { sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE); }

// Errors are passed over: only its owner may change a file, and some file systems have no modes.
void File::copy_permissions(const std::filesystem::path& model, mode_t more) const {
  struct stat wanted {};
  if (stat(model.c_str(), &wanted) != 0 || !S_ISREG(wanted.st_mode) || !S_ISREG(status().st_mode))
    return;
  const bool has_group = fchown(descriptor_, wanted.st_uid, wanted.st_gid) == 0 ||
                         fchown(descriptor_, -1, wanted.st_gid) == 0;
  mode_t mode = (wanted.st_mode & ACCESSPERMS) | more;
  // Another group gets no more than everybody has.
  if (!has_group) mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;

  constexpr const char* kAccessList = "system.posix_acl_access";
  Bytes list(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(model.c_str(), kAccessList, list.data(), list.size());
  if (size > 0 && has_group) {
    fsetxattr(descriptor_, kAccessList, list.data(), size, 0);
  } else {
    fremovexattr(descriptor_, kAccessList);
  }
  fchmod(descriptor_, mode);
}

// Unlike a classic POSIX lock, this kind survives the closing of other descriptors of the file.
bool File::try_lock() const {
  auto lock = whole_file_lock();
  if (fcntl(descriptor_, F_OFD_SETLK, &lock) == 0) return true;
  if (errno != EAGAIN && errno != EACCES) fail("lock");
  return false;
}

bool File::is_locked_elsewhere() const {
  auto lock = whole_file_lock();
  return fcntl(descriptor_, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void File::fail(std::string_view verb) const {
  const int code = errno;
  throw std::system_error(code, std::generic_category(),
                          fmt::format("cannot {} {}", verb, path_.string()));
}

std::filesystem::path followed(std::filesystem::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int i = 0; i < kMostLinks && is_symlink(path, ignored); ++i) {
    path = path.parent_path() / read_symlink(path);
  }
  return path;
}

std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity{status.st_ino, status.st_size, status.st_mtime};
}

}  // namespace cmatune
