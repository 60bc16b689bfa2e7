#include "storage/hdf5.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <numeric>
#include <utility>

#include "storage/hdf5_calls.hpp"

namespace cmatune::hdf5 {

void throw_last_error() {
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) throw Error(std::strerror(errno));
  std::string cause = "HDF5 failed";
  H5Ewalk2(
      H5E_DEFAULT, H5E_WALK_DOWNWARD,
      [](unsigned, const H5E_error2_t* error, void* text) {
        if (error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
        return 0;
      },
      &cause);
  throw Error(cause.substr(0, cause.find('\n')));
}

Handle file_access() {
  // After a failed close, HDF5's own clean-up would crash the program as it exits.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  errno = 0;
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // The format of HDF5 1.10 is the first in which all structures have checksums.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  // With no chunk cache, a full disk shows in the write that meets it.
  checked(H5Pset_cache(access, 0, 0, 0, 1));
  // Files appear whole, by a rename, so they need no lock; some file systems have none to give.
  checked(H5Pset_file_locking(access, false, true));
  return access;
}

namespace {

using Dimensions = std::vector<hsize_t>;

Handle utf8_name() {
  Handle link(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_char_encoding(link, H5T_CSET_UTF8));
  return link;
}

Handle text_type(std::size_t size) {
  Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, size));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  if (size != H5T_VARIABLE) checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  return type;
}

template <class T>
Handle number_type() {
  if constexpr (std::is_same_v<T, Flag>) {
    Handle type(H5Tenum_create(H5T_NATIVE_INT8));
    for (const Flag flag : {Flag::no, Flag::yes}) {
      checked(H5Tenum_insert(type, flag == Flag::yes ? "TRUE" : "FALSE", &flag));
    }
    return type;
  } else {
    return Handle(H5Tcopy(std::is_same_v<T, double> ? H5T_NATIVE_DOUBLE
                          : std::is_same_v<T, int>  ? H5T_NATIVE_INT
                          : std::is_signed_v<T>     ? H5T_NATIVE_INT64
                                                    : H5T_NATIVE_UINT64));
  }
}

std::uint64_t element_count(std::span<const std::uint64_t> shape) {
  return std::reduce(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
}

Handle chunked(const Shape& shape, std::uint64_t rows) {
  Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  Dimensions chunk(shape.begin(), shape.end());
  chunk[0] = rows;
  checked(H5Pset_chunk(layout, static_cast<int>(chunk.size()), chunk.data()));
  checked(H5Pset_obj_track_times(layout, false));
  return layout;
}

Handle create_dataset(hid_t group, const std::string& name, hid_t type, const Shape& shape,
                      hid_t layout) {
  const Dimensions size(shape.begin(), shape.end());
  const Handle space(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
  return Handle(H5Dcreate2(group, name.c_str(), type, space, utf8_name(), layout, H5P_DEFAULT));
}

/// Chunks of equal size, since the last takes as much room as a full one.
std::uint64_t rows_per_chunk(const Shape& shape, std::size_t element_size) {
  constexpr std::uint64_t kChunkBytes = 1 << 20;
  const std::uint64_t chunks = 1 + element_count(shape) * element_size / kChunkBytes;
  return (shape[0] + chunks - 1) / chunks;
}

Handle create_checked_dataset(hid_t group, const std::string& name, hid_t type, const Shape& shape,
                              bool compressed) {
  const Handle layout = chunked(shape, rows_per_chunk(shape, H5Tget_size(type)));
  if (compressed) checked(H5Pset_deflate(layout, 1));
  checked(H5Pset_fletcher32(layout));
  return create_dataset(group, name, type, shape, layout);
}

/// The spaces, in memory and in the file, of some rows of a two-dimensional dataset.
std::pair<Handle, Handle> select_rows(hid_t dataset, hsize_t first, hsize_t rows, hsize_t columns) {
  const std::array<hsize_t, 2> corner{first, 0};
  const std::array<hsize_t, 2> size{rows, columns};
  Handle in_file(H5Dget_space(dataset));
  checked(
      H5Sselect_hyperslab(in_file, H5S_SELECT_SET, corner.data(), nullptr, size.data(), nullptr));
  return {Handle(H5Screate_simple(2, size.data(), nullptr)), std::move(in_file)};
}

void write_dataset(hid_t group, const std::string& name, hid_t type, const Shape& shape,
                   const void* data) {
  Handle dataset = create_checked_dataset(group, name, type, shape, false);
  checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  dataset.close();
}

Shape shape_of_dataset(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  Dimensions size(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, size.data(), nullptr));
  return {size.begin(), size.end()};
}

Handle open_dataset(hid_t group, const std::string& name, const Shape& shape) {
  Handle dataset(H5Dopen2(group, name.c_str(), H5P_DEFAULT));
  if (shape_of_dataset(dataset) != shape) throw Error(name + " has the wrong shape");
  return dataset;
}

void write_attribute(hid_t group, const std::string& name, hid_t type, const void* value) {
  const Handle space(H5Screate(H5S_SCALAR));
  Handle attribute(H5Acreate2(group, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, value));
  attribute.close();
}

}  // namespace

Handle::Handle(std::int64_t id) : id_(checked(id)) {}
Handle::Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}

Handle::~Handle() {
  if (id_ >= 0) H5Idec_ref(id_);
}

void Handle::close() { checked(H5Idec_ref(std::exchange(id_, -1))); }

void PackedRows::write(std::uint64_t row, std::string_view chunk) const {
  const std::array<hsize_t, 3> corner{row, 0, 0};
  checked(H5Dwrite_chunk(dataset_, H5P_DEFAULT, 0, corner.data(), chunk.size(), chunk.data()));
}

Bytes PackedRows::read(std::uint64_t row) const {
  const std::array<hsize_t, 3> corner{row, 0, 0};
  hsize_t size = 0;
  checked(H5Dget_chunk_storage_size(dataset_, corner.data(), &size));
  Bytes chunk(size, '\0');
  std::uint32_t skipped_filters = 0;
#if H5_VERSION_GE(2, 0, 0)
  std::size_t room = size;
  checked(
      H5Dread_chunk2(dataset_, H5P_DEFAULT, corner.data(), &skipped_filters, chunk.data(), &room));
#else
  checked(H5Dread_chunk(dataset_, H5P_DEFAULT, corner.data(), &skipped_filters, chunk.data()));
#endif
  if (skipped_filters != 0) throw Error("a chunk has been rewritten by another program");
  return chunk;
}

std::uint64_t NumberRows::block_rows(const Shape& shape) {
  return rows_per_chunk(shape, sizeof(double));
}

void NumberRows::write(std::uint64_t first_row, std::span<const double> values) const {
  const auto [in_memory, in_file] =
      select_rows(dataset_, first_row, values.size() / columns_, columns_);
  checked(H5Dwrite(dataset_, H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT, values.data()));
}

std::vector<double> NumberRows::read(std::uint64_t first_row, std::uint64_t rows) const {
  const auto [in_memory, in_file] = select_rows(dataset_, first_row, rows, columns_);
  std::vector<double> values(rows * columns_);
  checked(H5Dread(dataset_, H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT, values.data()));
  return values;
}

Group Group::create_file(const std::filesystem::path& path) {
  const Handle access = file_access();
  return Group(Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access)));
}

Group Group::open_file(const std::filesystem::path& path) {
  const Handle access = file_access();
  return Group(Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access)));
}

Group Group::create(const std::string& name) const {
  return Group(Handle(H5Gcreate2(handle_, name.c_str(), utf8_name(), H5P_DEFAULT, H5P_DEFAULT)));
}

Group Group::open(const std::string& name) const {
  return Group(Handle(H5Gopen2(handle_, name.c_str(), H5P_DEFAULT)));
}

bool Group::has(const std::string& name) const {
  return checked(H5Lexists(handle_, name.c_str(), H5P_DEFAULT)) > 0;
}

template <class T>
void Group::write(const std::string& name, const std::vector<T>& values, Shape shape) const {
  if (shape.empty()) shape = {values.size()};
  if (element_count(shape) != values.size()) throw Error(name + " has the wrong shape");
  if constexpr (std::is_same_v<T, std::string>) {
    std::size_t width = 1;
    for (const std::string& text : values) width = std::max(width, text.size());
    Bytes padded(values.size() * width, '\0');
    for (std::size_t i = 0; i < values.size(); ++i) values[i].copy(&padded[i * width], width);
    write_dataset(handle_, name, text_type(width), shape, padded.data());
  } else {
    write_dataset(handle_, name, number_type<T>(), shape, values.data());
  }
}

template <class T>
std::vector<T> Group::read(const std::string& name, const Shape& shape) const {
  const Handle dataset = open_dataset(handle_, name, shape);
  std::vector<T> values(element_count(shape));
  if constexpr (std::is_same_v<T, std::string>) {
    const std::size_t width = H5Tget_size(Handle(H5Dget_type(dataset)));
    Bytes padded(values.size() * width, '\0');
    checked(H5Dread(dataset, text_type(width), H5S_ALL, H5S_ALL, H5P_DEFAULT, padded.data()));
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i].assign(&padded[i * width], strnlen(&padded[i * width], width));
    }
  } else {
    checked(H5Dread(dataset, number_type<T>(), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  }
  return values;
}

#define CMATUNE_COLUMN_OF(T)                                                          \
  template void Group::write(const std::string&, const std::vector<T>&, Shape) const; \
  template std::vector<T> Group::read(const std::string&, const Shape&) const
CMATUNE_COLUMN_OF(double);
CMATUNE_COLUMN_OF(int);
CMATUNE_COLUMN_OF(std::int64_t);
CMATUNE_COLUMN_OF(std::uint64_t);
CMATUNE_COLUMN_OF(Flag);
CMATUNE_COLUMN_OF(std::string);

Shape Group::shape_of(const std::string& name) const {
  return shape_of_dataset(Handle(H5Dopen2(handle_, name.c_str(), H5P_DEFAULT)));
}

NumberRows Group::create_rows(const std::string& name, const Shape& shape, bool compressed) const {
  return {create_checked_dataset(handle_, name, H5T_NATIVE_DOUBLE, shape, compressed), shape[1]};
}

NumberRows Group::open_rows(const std::string& name, const Shape& shape) const {
  return {open_dataset(handle_, name, shape), shape[1]};
}

PackedRows Group::create_packed(const std::string& name, const Shape& shape, int width) const {
  const Handle layout = chunked(shape, 1);
  checked(H5Pset_shuffle(layout));
  checked(H5Pset_deflate(layout, 1));
  const hid_t type = width == 1 ? H5T_STD_U8LE : width == 2 ? H5T_STD_U16LE : H5T_STD_U32LE;
  return PackedRows(create_dataset(handle_, name, type, shape, layout));
}

PackedRows Group::open_packed(const std::string& name, const Shape& shape, int width) const {
  Handle dataset = open_dataset(handle_, name, shape);
  const Handle layout(H5Dget_create_plist(dataset));
  const auto filter = [&](unsigned position) {
    return H5Pget_filter2(layout, position, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
  };
  Dimensions chunk(3);
  if (H5Pget_chunk(layout, 3, chunk.data()) != 3 || chunk != Dimensions{1, shape[1], shape[2]} ||
      H5Pget_nfilters(layout) != 2 || filter(0) != H5Z_FILTER_SHUFFLE ||
      filter(1) != H5Z_FILTER_DEFLATE ||
      std::cmp_not_equal(H5Tget_size(Handle(H5Dget_type(dataset))), width)) {
    throw Error(name + " has been repacked by another program");
  }
  return PackedRows(std::move(dataset));
}

void Group::set_attribute(const std::string& name, const std::string& text) const {
  const char* const pointer = text.c_str();
  write_attribute(handle_, name, text_type(H5T_VARIABLE), &pointer);
}

void Group::set_attribute(const std::string& name, int number) const {
  write_attribute(handle_, name, H5T_NATIVE_INT, &number);
}

bool Group::has_attribute(const std::string& name) const {
  return checked(H5Aexists(handle_, name.c_str())) > 0;
}

int Group::integer_attribute(const std::string& name) const {
  const Handle attribute(H5Aopen(handle_, name.c_str(), H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
    throw Error(name + " is not one number");
  }
  int number = 0;
  checked(H5Aread(attribute, H5T_NATIVE_INT, &number));
  return number;
}

}  // namespace cmatune::hdf5
