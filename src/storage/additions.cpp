// What the old file has and the new one lacks is a user's, unless it is ours and was dropped on
// purpose, as a validation is when the budget grows. Ours lies in a few known groups, and is told
// from its neighbours by two marks that hdf5::Group leaves and other programs rarely combine: a
// checksum, and a name that is declared to be UTF-8. So new datasets need no entry here.
#include "storage/additions.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "storage/hdf5_copier.hpp"

namespace cmatune {
namespace {

using hdf5::Kind;

/// Each is ours, and may hold more of ours at any depth.
constexpr std::array kOwnGroups{"/best",
                                "/confirmation",
                                "/evaluations",
                                "/pilot",
                                "/provenance",
                                "/results",
                                "/results/*/*/*/validation",
                                "/summary",
                                "/targets",
                                "/witnesses"};

bool matches_own_group(const std::string& path, int flags = 0) {
  return std::ranges::any_of(kOwnGroups, [&](const char* pattern) {
    return fnmatch(pattern, path.c_str(), FNM_PATHNAME | flags) == 0;
  });
}

class Additions {
 public:
  Additions(const hdf5::Tree& before, const hdf5::Tree& now)
      : before_(before), now_(now), copier_(before, now) {}

  void copy() {
    copy_within("/");
    copier_.finish();
  }

 private:
  /// For a group that both files have.
  void copy_within(const std::string& group) {
    copy_new_attributes(group);
    for (const std::string& path : before_.members(group)) {
      if (before_.kind(path) == Kind::group && now_.kind(path) == Kind::group) {
        copy_within(path);
      } else {
        copy_member(path);
      }
    }
  }

  void copy_member(const std::string& path) try {
    if (!now_.has(path)) {
      is_ours(path) ? detach_from(path) : copier_.copy(path, path);
    } else if (is_displaced(path)) {
      copier_.copy(path, unused_path(path));
    } else {
      copy_new_attributes(path);
    }
  } catch (const hdf5::Error& error) {
    throw hdf5::Error(
        fmt::format("its {} cannot be copied ({}); move that to another file, or delete it", path,
                    error.what()));
  }

  void copy_new_attributes(const std::string& path) {
    for (const std::string& name : before_.attributes(path)) {
      if (std::ranges::count(now_.attributes(path), name) > 0) continue;
      copier_.copy_attribute(path, name, path);
    }
  }

  /// Saves what users have added to something that is dropped. Were it to stay in its place,
  /// readers would take its group for ours.
  void detach_from(const std::string& dropped) {
    const std::string refuge = unused_path(dropped);
    std::vector<std::string> paths;
    if (before_.kind(dropped) == Kind::group) paths = before_.descendants(dropped);
    paths.insert(paths.begin(), dropped);
    for (const std::string& path : paths) {
      const std::string new_path = refuge + path.substr(dropped.size());
      if (path != dropped && now_.has(new_path)) continue;  // It came with its group.
      if (holds_checksum(path)) {
        for (const std::string& name : before_.attributes(path)) {
          copier_.copy_attribute(path, name, new_path);
        }
      } else {
        copier_.copy(path, new_path);
      }
    }
  }

  /// Whether a user's object has a name that the new file needs.
  [[nodiscard]] bool is_displaced(const std::string& path) const {
    if (before_.kind(path) != now_.kind(path)) return true;
    return has_checksums_ && !before_.has_utf8_name(path) &&
           !before_.is_dataset_with_checksum(path) && now_.is_dataset_with_checksum(path);
  }

  [[nodiscard]] bool is_ours(const std::string& path) const {
    if (matches_own_group(path)) return !has_checksums_ || holds_checksum(path);
    return matches_own_group(path, FNM_LEADING_DIR) && before_.has_utf8_name(path) &&
           holds_checksum(path);
  }

  [[nodiscard]] bool holds_checksum(const std::string& path) const {
    const auto has_one = [&](const std::string& p) { return before_.is_dataset_with_checksum(p); };
    return before_.kind(path) == Kind::group
               ? std::ranges::any_of(before_.descendants(path), has_one)
               : has_one(path);
  }

  /// Under /detached, which the old file may have too.
  [[nodiscard]] std::string unused_path(const std::string& path) const {
    std::string unused = "/detached" + path;
    for (int number = 2; before_.has(unused); ++number) {
      unused = fmt::format("/detached{}.{}", path, number);
    }
    return unused;
  }

  const hdf5::Tree& before_;
  const hdf5::Tree& now_;
  hdf5::Copier copier_;
  /// h5repack can remove them.
  bool has_checksums_ = before_.is_dataset_with_checksum("/provenance/signature") ||
                        before_.is_dataset_with_checksum("/job");
};

}  // namespace

void copy_additions(const std::filesystem::path& from, const std::filesystem::path& to) {
  const hdf5::Tree before(from, false);
  hdf5::Tree now(to, true);
  Additions(before, now).copy();
  now.close();
}

}  // namespace cmatune
