#include "storage/hdf5_copier.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "storage/hdf5_calls.hpp"

namespace cmatune::hdf5 {
namespace {

using Names = std::vector<std::string>;

template <class Info>
herr_t add_name(hid_t /*parent*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<Names*>(names)->emplace_back(name);
  return 0;
}

Names paths_in(const std::string& group, Names names) {
  for (std::string& name : names) name.insert(0, group == "/" ? group : group + '/');
  return names;
}

H5L_info_t link_info(hid_t file, const std::string& path) {
  H5L_info_t info{};
  checked(H5Lget_info(file, path.c_str(), &info, H5P_DEFAULT));
  return info;
}

/// Several times quicker than opening the object.
H5O_info_t object_info(hid_t file, const std::string& path) {
  constexpr unsigned kFields = H5O_INFO_BASIC | H5O_INFO_NUM_ATTRS;
  H5O_info_t info{};
#if H5_VERSION_GE(1, 12, 0)
  checked(H5Oget_info_by_name3(file, path.c_str(), &info, kFields, H5P_DEFAULT));
#else
  checked(H5Oget_info_by_name2(file, path.c_str(), &info, kFields, H5P_DEFAULT));
#endif
  return info;
}

Handle open_object(hid_t file, const std::string& path) {
  return Handle(H5Oopen(file, path.c_str(), H5P_DEFAULT));
}

Handle open_attribute(hid_t object, const std::string& name) {
  return Handle(H5Aopen(object, name.c_str(), H5P_DEFAULT));
}

Handle new_link(H5T_cset_t encoding = H5T_CSET_ASCII) {
  Handle link(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(link, 1));
  checked(H5Pset_char_encoding(link, encoding));
  return link;
}

bool holds_references(hid_t type) { return checked(H5Tdetect_class(type, H5T_REFERENCE)) > 0; }

// Other data are copied as stored. For these HDF5 needs the filters, and crashes without them.
void check_copyable(hid_t dataset) {
  const Handle type(H5Dget_type(dataset));
  const bool is_indirect =
      H5Tis_variable_str(type) > 0 || H5Tdetect_class(type, H5T_VLEN) > 0 || holds_references(type);
  if (!is_indirect || H5Pall_filters_avail(Handle(H5Dget_create_plist(dataset))) > 0) return;
  throw Error("data of variable length or references need a filter that this HDF5 lacks");
}

/// Room for all elements of a space. It frees what HDF5 allocates for those of variable length.
class Buffer {
 public:
  Buffer(hid_t type, hid_t space)
      : type_(type),
        space_(space),
        count_(checked(H5Sget_simple_extent_npoints(space))),
        bytes_(count_ * H5Tget_size(type) + 1) {}
  Buffer(const Buffer&) = delete;
  ~Buffer() { H5Dvlen_reclaim(type_, space_, H5P_DEFAULT, data()); }

  char* data() { return bytes_.data(); }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  hid_t type_;
  hid_t space_;
  std::size_t count_;
  std::vector<char> bytes_;
};

}  // namespace

Tree::Tree(const std::filesystem::path& file, bool writable)
    : file_(H5Fopen(file.c_str(), writable ? H5F_ACC_RDWR : H5F_ACC_RDONLY, file_access())) {}

// H5Lexists fails, rather than say no, if a group on the way is missing.
bool Tree::has(const std::string& path) const {
  return H5Lexists(file_, path.c_str(), H5P_DEFAULT) > 0;
}

Kind Tree::kind(const std::string& path) const {
  if (!has(path)) return Kind::absent;
  if (link_info(file_, path).type != H5L_TYPE_HARD) return Kind::other;
  const H5O_info_t info = object_info(file_, path);
  if (info.type == H5O_TYPE_GROUP) return Kind::group;
  return info.type == H5O_TYPE_DATASET ? Kind::dataset : Kind::other;
}

Names Tree::members(const std::string& group) const {
  Names names;
  checked(H5Literate(open_object(file_, group), H5_INDEX_NAME, H5_ITER_INC, nullptr,
                     add_name<H5L_info_t>, &names));
  return paths_in(group, std::move(names));
}

Names Tree::descendants(const std::string& group) const {
  Names names;
  checked(H5Lvisit(open_object(file_, group), H5_INDEX_NAME, H5_ITER_INC, add_name<H5L_info_t>,
                   &names));
  return paths_in(group, std::move(names));
}

Names Tree::attributes(const std::string& path) const {
  Names names;
  if (path != "/" && link_info(file_, path).type != H5L_TYPE_HARD) return names;
  if (object_info(file_, path).num_attrs == 0) return names;
  checked(H5Aiterate2(open_object(file_, path), H5_INDEX_NAME, H5_ITER_INC, nullptr,
                      add_name<H5A_info_t>, &names));
  return names;
}

bool Tree::is_dataset_with_checksum(const std::string& path) const {
  if (kind(path) != Kind::dataset) return false;
  const Handle layout(H5Dget_create_plist(open_object(file_, path)));
  return H5Pget_filter_by_id2(layout, H5Z_FILTER_FLETCHER32, nullptr, nullptr, nullptr, 0, nullptr,
                              nullptr) >= 0;
}

bool Tree::has_utf8_name(const std::string& path) const {
  return link_info(file_, path).cset == H5T_CSET_UTF8;
}

void Copier::copy(const std::string& path, const std::string& new_path) {
  const H5L_info_t info = link_info(from_, path);
  const Handle link = new_link(info.cset);
  if (info.type == H5L_TYPE_HARD) {
    std::vector<std::string> paths{path};
    if (from_.kind(path) == Kind::group)
      std::ranges::copy(from_.descendants(path), std::back_inserter(paths));
    for (const std::string& inner : paths) {
      if (from_.kind(inner) == Kind::dataset) check_copyable(open_object(from_, inner));
      note_unwritten(inner, new_path + inner.substr(path.size()));
    }
    // HDF5 1.10 crashes as it copies many attributes whose order is tracked.
    const Handle options(H5Pcreate(H5P_OBJECT_COPY));
    checked(H5Pset_copy_object(options, H5O_COPY_WITHOUT_ATTR_FLAG));
    checked(H5Ocopy(from_, path.c_str(), to_, new_path.c_str(), options, link));
    return;
  }
  Bytes target(info.u.val_size, '\0');
  checked(H5Lget_val(from_, path.c_str(), target.data(), target.size(), H5P_DEFAULT));
  checked(info.type == H5L_TYPE_SOFT
              ? H5Lcreate_soft(target.c_str(), to_, new_path.c_str(), link, H5P_DEFAULT)
              : H5Lcreate_ud(to_, new_path.c_str(), info.type, target.data(), target.size(), link,
                             H5P_DEFAULT));
}

void Copier::copy_attribute(const std::string& path, const std::string& name,
                            const std::string& new_path) {
  if (new_path != "/" && !to_.has(new_path)) {
    Handle(H5Gcreate2(to_, new_path.c_str(), new_link(), H5P_DEFAULT, H5P_DEFAULT)).close();
  }
  unwritten_.push_back({path, new_path, name});
}

void Copier::finish() {
  for (const Values& values : unwritten_) {
    values.attribute.empty() ? write_dataset(values) : write_attribute(values);
  }
}

void Copier::note_unwritten(const std::string& path, const std::string& new_path) {
  if (from_.kind(path) == Kind::dataset &&
      holds_references(Handle(H5Dget_type(open_object(from_, path))))) {
    unwritten_.push_back({path, new_path});
  }
  for (const std::string& name : from_.attributes(path)) {
    unwritten_.push_back({path, new_path, name});
  }
}

void Copier::write_attribute(const Values& values) {
  const char* const name = values.attribute.c_str();
  const Handle attribute = open_attribute(open_object(from_, values.path), values.attribute);
  // A copy, since a named type belongs to its file.
  const Handle type(H5Tcopy(Handle(H5Aget_type(attribute))));
  const Handle space(H5Aget_space(attribute));
  Buffer buffer(type, space);
  checked(H5Aread(attribute, type, buffer.data()));
  redirect_all(type, buffer.data(), buffer.count());

  const Handle object = open_object(to_, values.new_path);
  Handle copy(checked(H5Aexists(object, name)) > 0
                  ? H5Aopen(object, name, H5P_DEFAULT)
                  : H5Acreate2(object, name, type, space, Handle(H5Aget_create_plist(attribute)),
                               H5P_DEFAULT));
  checked(H5Awrite(copy, type, buffer.data()));
  copy.close();
}

void Copier::write_dataset(const Values& values) {
  const Handle dataset = open_object(from_, values.path);
  const Handle type(H5Dget_type(dataset));
  const Handle space(H5Dget_space(dataset));
  Buffer buffer(type, space);
  checked(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer.data()));
  redirect_all(type, buffer.data(), buffer.count());
  Handle copy = open_object(to_, values.new_path);
  checked(H5Dwrite(copy, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer.data()));
  copy.close();
}

void Copier::redirect_all(hid_t type, char* elements, std::size_t count) {
  if (!holds_references(type)) return;
  const H5T_class_t kind = H5Tget_class(type);
  const std::size_t size = H5Tget_size(type);
  for (char* element = elements; element < elements + count * size; element += size) {
    if (kind == H5T_REFERENCE) {
      redirect(checked(H5Tequal(type, H5T_STD_REF_DSETREG)) > 0, element);
    } else if (kind == H5T_COMPOUND) {
      for (int member = 0; member < H5Tget_nmembers(type); ++member) {
        redirect_all(Handle(H5Tget_member_type(type, member)),
                     element + H5Tget_member_offset(type, member), 1);
      }
    } else if (const Handle inner(H5Tget_super(type)); kind == H5T_ARRAY) {
      redirect_all(inner, element, size / H5Tget_size(inner));
    } else {
      hvl_t sequence{};
      std::memcpy(&sequence, element, sizeof sequence);
      redirect_all(inner, static_cast<char*>(sequence.p), sequence.len);
    }
  }
}

// One that points nowhere, before or now, becomes a null reference.
void Copier::redirect(bool to_region, char* reference) {
  const H5R_type_t kind = to_region ? H5R_DATASET_REGION : H5R_OBJECT;
  const Bytes old(reference, to_region ? sizeof(hdset_reg_ref_t) : sizeof(hobj_ref_t));
  std::fill_n(reference, old.size(), 0);
  if (old.find_first_not_of('\0') == Bytes::npos) return;
  const auto [entry, is_new] = referred_paths_.try_emplace(old);
  std::string& path = entry->second;
  if (is_new) {
    path.resize(std::max<ssize_t>(H5Rget_name(from_, kind, old.data(), nullptr, 0), 0));
    H5Rget_name(from_, kind, old.data(), path.data(), path.size() + 1);
  }
  if (path.empty() || !to_.has(path)) return;
  Bytes fresh(old.size(), '\0');
  checked(to_region ? H5Rcreate(fresh.data(), to_, path.c_str(), kind,
                                Handle(H5Rget_region(from_, kind, old.data())))
                    : H5Rcreate(fresh.data(), to_, path.c_str(), kind, -1));
  std::ranges::copy(fresh, reference);
}

}  // namespace cmatune::hdf5
