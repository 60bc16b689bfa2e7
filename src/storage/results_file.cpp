#include "storage/results_file.hpp"

#include <algorithm>

#include "storage/soundness.hpp"
#include "storage/tables.hpp"
#include "target/hitting_times.hpp"

namespace cmatune {

bool is_benchmark_file(const hdf5::Group& file) {
  return file.has("entries") && file.open("entries").has("held_out");
}

ResultsFile::ResultsFile(const std::filesystem::path& path, const std::filesystem::path& origin)
    : file_(hdf5::Group::open_file(path)) {
  if (file_.has("evaluations") && file_.has("job"))
    throw hdf5::Error("it is a record of minimize, which show, report and export read");
  if (is_benchmark_file(file_))
    throw hdf5::Error("it is a benchmark, which show, report and export read");
  if (!file_.has_attribute("format_version") || !file_.has("provenance")) {
    throw hdf5::Error("it is an HDF5 file of another program");
  }
  check_format(file_.integer_attribute("format_version"));
  experiment_ = read_experiment_in(file_, origin);
  overview_ = read_overview(file_, experiment_);
  for (std::size_t i = 0; i < overview_.summaries.size(); ++i) {
    if (overview_.summaries[i].candidates > 0) positions_[overview_.summaries[i].id] = i;
  }
}

const Summary* ResultsFile::find(const RepetitionId& id) const {
  const auto found = positions_.find(id);
  return found == positions_.end() ? nullptr : &overview_.summaries[found->second];
}

RepetitionData ResultsFile::read(const Summary& summary) const {
  return read_repetition(group_of(summary.id), summary, experiment_);
}

void ResultsFile::visit_traces(const Summary& summary, const CaseSet& cases,
                               const TraceVisitor& visit) const {
  const hdf5::Group group = group_of(summary.id);
  const hdf5::Shape shape = run_values_shape(summary, cases);
  const Measure measure = experiment_.target->measure_of(cases);
  const hdf5::NumberRows scores = group.open_rows("run_" + measure.key, shape);
  std::optional<hdf5::NumberRows> costs;
  if (measure.has_costs) costs.emplace(group.open_rows("run_cost", shape));
  std::optional<hdf5::NumberRows> finals;
  if (const auto path = final_values_path(experiment_, summary.id))
    finals.emplace(file_.open_rows(*path, shape));
  std::optional<hdf5::PackedRows> times;
  if (cases.targets > 0)
    times.emplace(group.open_packed("hitting_times", hitting_times_shape(summary, cases),
                                    hitting_time_width(cases)));
  const std::uint64_t block_rows = hdf5::NumberRows::block_rows(shape);
  const std::vector<int> runs = group.open("candidates").read<int>("runs", {shape[0]});
  std::vector<double> score_block;
  std::vector<double> cost_block;
  std::vector<double> final_block;
  for (std::int64_t row = 0; row < summary.candidates; ++row) {
    if (runs[row] < 1 || runs[row] > cases.runs_per_candidate()) throw DecodeError();
    const auto row_of = [&](const hdf5::NumberRows& table, std::vector<double>& block) {
      if (row % block_rows == 0) block = table.read(row, std::min(block_rows, shape[0] - row));
      const auto first = block.begin() + row % block_rows * shape[1];
      return std::vector(first, first + runs[row]);
    };
    visit(row, {row_of(scores, score_block), times ? times->read(row) : Bytes(),
                costs ? row_of(*costs, cost_block) : std::vector<double>(),
                finals ? row_of(*finals, final_block) : std::vector<double>()});
  }
}

hdf5::Group ResultsFile::group_of(const RepetitionId& id) const {
  return file_.open("results/" + repetition_path(id));
}

}  // namespace cmatune
