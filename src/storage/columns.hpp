// A table's description is a function that calls `columns(name, member)` for each column. With a
// ColumnWriter that stores the member of each record; with a ColumnReader it fills it in.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "space/schema.hpp"
#include "storage/hdf5.hpp"

namespace cmatune {

/// One column per parameter. A choice is its name; a default that depends on the dimension is NaN,
/// or 0 for a whole number.
void write_configurations(const hdf5::Group& group, const Schema& schema,
                          std::span<const Configuration* const> configuration);
/// A parameter that the file does not know keeps its default.
void read_configurations(const hdf5::Group& group, const Schema& schema,
                         std::span<Configuration* const> configuration);

/// Throws hdf5::Error unless the column has one axis and a row.
std::uint64_t length_of(const hdf5::Group& group, const std::string& column);

template <class Record, class Member>
using MemberType = std::remove_cvref_t<std::invoke_result_t<Member, Record&>>;
template <class T>
using StoredType = std::conditional_t<std::is_same_v<T, bool>, hdf5::Flag, T>;

template <class Record>
struct ColumnWriter {
  const hdf5::Group& group;
  const std::vector<Record>& records;

  template <class Member>
  void operator()(const std::string& name, Member member) const {
    using Stored = StoredType<MemberType<Record, Member>>;
    std::vector<Stored> column;
    column.reserve(records.size());
    for (const Record& record : records) column.push_back(Stored(std::invoke(member, record)));
    group.write(name, column);
  }

  /// A member that is a list of numbers: one row each, padded with NaN, and a column of lengths.
  void lists(const std::string& name, std::vector<double> Record::*member) const {
    std::vector<int> lengths;
    lengths.reserve(records.size());
    for (const Record& record : records)
      lengths.push_back(static_cast<int>((record.*member).size()));
    const std::size_t width = std::max(1, std::ranges::max(lengths));
    std::vector<double> rows(records.size() * width, std::numeric_limits<double>::quiet_NaN());
    for (std::size_t i = 0; i < records.size(); ++i) {
      std::ranges::copy(records[i].*member, rows.begin() + i * width);
    }
    group.write(name, rows, {records.size(), width});
    group.write(name + "_length", lengths);
  }
};

template <class Record>
struct ColumnReader {
  const hdf5::Group& group;
  std::vector<Record>& records;

  template <class Member>
  void operator()(const std::string& name, Member member) const {
    using Type = MemberType<Record, Member>;
    const auto column = group.read<StoredType<Type>>(name, {records.size()});
    for (std::size_t i = 0; i < column.size(); ++i)
      std::invoke(member, records[i]) = Type(column[i]);
  }

  void lists(const std::string& name, std::vector<double> Record::*member) const {
    const auto lengths = group.read<int>(name + "_length", {records.size()});
    const std::size_t width = group.shape_of(name).at(1);
    const auto rows = group.read<double>(name, {records.size(), width});
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (static_cast<std::size_t>(lengths[i]) > width) throw hdf5::Error(name + " is too narrow");
      (records[i].*member).assign(rows.begin() + i * width, rows.begin() + i * width + lengths[i]);
    }
  }
};

/// The member of a member, or of a member of that.
constexpr auto nested(auto first, auto second, auto... more) {
  if constexpr (sizeof...(more) == 0) {
    return [=](auto& record) -> auto& { return std::invoke(second, std::invoke(first, record)); };
  } else {
    return nested(nested(first, second), more...);
  }
}

}  // namespace cmatune
