// The little of HDF5 that the results file needs, with owned handles and exceptions. It does not
// expose HDF5's own header. Use it from one thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/wire.hpp"

namespace cmatune::hdf5 {

/// The message is the cause alone; the caller knows the file.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Shape = std::vector<std::uint64_t>;

/// Stored as the enumeration that h5py reads as a boolean.
enum class Flag : std::int8_t { no, yes };

class Handle {
 public:
  /// Throws if `id` reports a failure.
  explicit Handle(std::int64_t id);
  Handle(Handle&& other) noexcept;
  ~Handle();

  operator std::int64_t() const { return id_; }
  /// Closing writes, so whoever has written must close in this way to learn of a full disk.
  void close();

 private:
  std::int64_t id_;
};

/// A three-dimensional dataset of unsigned integers with one shuffled and deflated chunk per row,
/// which is read and written as stored.
class PackedRows {
 public:
  explicit PackedRows(Handle dataset) : dataset_(std::move(dataset)) {}

  void write(std::uint64_t row, std::string_view chunk) const;
  [[nodiscard]] Bytes read(std::uint64_t row) const;
  void close() { dataset_.close(); }

 private:
  Handle dataset_;
};

/// A two-dimensional dataset of doubles that is read and written some rows at a time.
class NumberRows {
 public:
  NumberRows(Handle dataset, std::uint64_t columns)
      : dataset_(std::move(dataset)), columns_(columns) {}

  /// The rows of a chunk. Blocks of as many are the quickest to read and write.
  static std::uint64_t block_rows(const Shape& shape);

  void write(std::uint64_t first_row, std::span<const double> values) const;
  [[nodiscard]] std::vector<double> read(std::uint64_t first_row, std::uint64_t rows) const;
  void close() { dataset_.close(); }

 private:
  Handle dataset_;
  std::uint64_t columns_;
};

/// T is double, int, std::int64_t, std::uint64_t, Flag or std::string. All data carry checksums,
/// and all names are UTF-8; additions.cpp knows our own datasets by that.
class Group {
 public:
  /// An existing file is emptied, and keeps its permissions.
  static Group create_file(const std::filesystem::path& path);
  static Group open_file(const std::filesystem::path& path);
  void close() { handle_.close(); }

  [[nodiscard]] Group create(const std::string& name) const;
  [[nodiscard]] Group open(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const;

  /// An empty shape means one dimension.
  template <class T>
  void write(const std::string& name, const std::vector<T>& values, Shape shape = {}) const;
  /// Throws unless it has that shape.
  template <class T>
  [[nodiscard]] std::vector<T> read(const std::string& name, const Shape& shape) const;
  [[nodiscard]] Shape shape_of(const std::string& name) const;

  [[nodiscard]] NumberRows create_rows(const std::string& name, const Shape& shape,
                                       bool compressed) const;
  [[nodiscard]] NumberRows open_rows(const std::string& name, const Shape& shape) const;

  [[nodiscard]] PackedRows create_packed(const std::string& name, const Shape& shape,
                                         int width) const;
  [[nodiscard]] PackedRows open_packed(const std::string& name, const Shape& shape,
                                       int width) const;

  /// Text is stored with a variable length, which h5py gives as `str`. HDF5 has no checksum for
  /// such text and can crash on it if damaged, so nothing reads it here.
  void set_attribute(const std::string& name, const std::string& text) const;
  void set_attribute(const std::string& name, int number) const;
  [[nodiscard]] bool has_attribute(const std::string& name) const;
  [[nodiscard]] int integer_attribute(const std::string& name) const;

 private:
  explicit Group(Handle handle) : handle_(std::move(handle)) {}

  Handle handle_;
};

}  // namespace cmatune::hdf5
