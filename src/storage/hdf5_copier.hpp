// Copying between HDF5 files whose contents are not known in advance. Paths start with "/".
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "storage/hdf5.hpp"

namespace cmatune::hdf5 {

enum class Kind { absent, group, dataset, other };

/// An open file, by paths.
class Tree {
 public:
  Tree(const std::filesystem::path& file, bool writable);

  operator std::int64_t() const { return file_; }
  void close() { file_.close(); }

  /// Soft and external links are `other`, and are never followed.
  [[nodiscard]] Kind kind(const std::string& path) const;
  [[nodiscard]] bool has(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> members(const std::string& group) const;
  /// At any depth.
  [[nodiscard]] std::vector<std::string> descendants(const std::string& group) const;
  [[nodiscard]] std::vector<std::string> attributes(const std::string& path) const;

  [[nodiscard]] bool is_dataset_with_checksum(const std::string& path) const;
  [[nodiscard]] bool has_utf8_name(const std::string& path) const;

 private:
  Handle file_;
};

/// Makes missing groups on the way.
class Copier {
 public:
  Copier(const Tree& from, const Tree& to) : from_(from), to_(to) {}

  void copy(const std::string& path, const std::string& new_path);
  void copy_attribute(const std::string& path, const std::string& name,
                      const std::string& new_path);

  /// The last step, which writes attributes and references. A reference is an address in a file, so
  /// it is made anew once all that it may point to is there.
  void finish();

 private:
  struct Values {
    std::string path;
    std::string new_path;
    std::string attribute;  ///< Empty for those of a dataset.
  };

  void note_unwritten(const std::string& path, const std::string& new_path);
  void write_attribute(const Values& values);
  void write_dataset(const Values& values);
  void redirect_all(std::int64_t type, char* elements, std::size_t count);
  void redirect(bool to_region, char* reference);

  const Tree& from_;
  const Tree& to_;
  std::vector<Values> unwritten_;
  /// Finding a reference's path searches the whole file, so each is kept.
  std::map<Bytes, std::string> referred_paths_;
};

}  // namespace cmatune::hdf5
