#include "minimize/record_file.hpp"

#include <algorithm>
#include <functional>

#include "storage/hdf5.hpp"

namespace cmatune {
namespace {

constexpr int kRecordVersion = 2;

int version_of(const hdf5::Group& file) {
  const int version = file.has("evaluations") ? file.integer_attribute("format_version") : 0;
  if (version < 1 || version > kRecordVersion)
    throw hdf5::Error("it is of another kind or version");
  return version;
}

template <class T>
T read_one(const hdf5::Group& group, const std::string& name) {
  return group.read<T>(name, {1}).front();
}

}  // namespace

RecordHeader read_record_header(const std::filesystem::path& path) {
  const hdf5::Group file = hdf5::Group::open_file(path);
  if (version_of(file) == 1) return {read_one<std::string>(file, "job")};
  const hdf5::Group provenance = file.open("provenance");
  return {read_one<std::string>(file, "job"),
          read_one<std::string>(provenance, "experiment"),
          read_one<std::string>(provenance, "problem"),
          {read_one<std::int64_t>(provenance, "search_from"),
           read_one<std::int64_t>(provenance, "noise_checks_from")}};
}

EvaluationTable read_record_table(const std::filesystem::path& path, std::size_t dimension) {
  const hdf5::Group file = hdf5::Group::open_file(path);
  const hdf5::Group columns = file.open("evaluations");
  const hdf5::Shape rows{columns.shape_of("number").at(0)};
  EvaluationTable table{dimension,
                        columns.read<std::int64_t>("number", rows),
                        columns.read<int>("restarts", rows),
                        columns.read<double>("x", {rows[0], dimension}),
                        columns.read<double>("value", rows),
                        std::vector<int>(rows[0])};
  if (std::ranges::adjacent_find(table.numbers, std::greater_equal{}) != table.numbers.end()) {
    throw hdf5::Error("its evaluations are out of order");
  }
  if (version_of(file) == 1) return table;
  std::ranges::transform(columns.read<hdf5::Flag>("failed", rows), table.failed.begin(),
                         [](hdf5::Flag flag) { return flag == hdf5::Flag::yes ? 1 : 0; });
  table.failure = read_one<std::string>(file.open("provenance"), "failure");
  return table;
}

RecordEnding read_record_ending(const std::filesystem::path& path, std::size_t dimension) {
  const hdf5::Group file = hdf5::Group::open_file(path);
  RecordEnding ending;
  if (version_of(file) > 1 && file.open("provenance").has("complete")) {
    ending.complete = read_one<hdf5::Flag>(file.open("provenance"), "complete") == hdf5::Flag::yes;
  }
  if (!file.has("best")) return ending;
  const hdf5::Group best = file.open("best");
  ending.best = {best.read<double>("x", {dimension}), read_one<double>(best, "value"),
                 read_one<std::int64_t>(best, "number")};
  if (best.has("stderr")) ending.best->standard_error = read_one<double>(best, "stderr");
  return ending;
}

void write_record(const std::filesystem::path& path, const RecordHeader& header,
                  const EvaluationTable& table, const RecordEnding& ending,
                  std::string_view version) {
  hdf5::Group file = hdf5::Group::create_file(path);
  file.set_attribute("format", "cmatune-minimize");
  file.set_attribute("format_version", kRecordVersion);
  file.set_attribute("version", std::string(version));
  file.write("job", std::vector{header.job});

  hdf5::Group provenance = file.create("provenance");
  provenance.write("experiment", std::vector{header.experiment});
  provenance.write("problem", std::vector{header.problem});
  provenance.write("search_from", std::vector{header.origin.spent});
  provenance.write("noise_checks_from", std::vector{header.origin.noise_checks_from});
  provenance.write("failure", std::vector{table.failure});
  if (ending.complete) provenance.write("complete", std::vector{hdf5::Flag(*ending.complete)});
  provenance.close();

  hdf5::Group columns = file.create("evaluations");
  columns.write("number", table.numbers);
  columns.write("restarts", table.restarts);
  columns.write("value", table.values);
  columns.write("x", table.points, {table.size(), table.dimension});
  std::vector<hdf5::Flag> failed(table.size());
  std::ranges::transform(table.failed, failed.begin(), [](int one) { return hdf5::Flag(one); });
  columns.write("failed", failed);
  columns.close();

  if (const std::optional<BestPoint>& best = ending.best) {
    const hdf5::Group group = file.create("best");
    group.write("number", std::vector{best->found_at});
    group.write("value", std::vector{best->value});
    group.write("x", best->x);
    if (best->standard_error) group.write("stderr", std::vector{*best->standard_error});
  }
  file.close();
}

}  // namespace cmatune
