#include "storage/results_writer.hpp"

#include <fcntl.h>

#include <algorithm>
#include <limits>
#include <map>

#include "space/configuration_file.hpp"
#include "storage/tables.hpp"
#include "study/plan.hpp"
#include "target/hitting_times.hpp"

namespace cmatune {
namespace {

// Traces come nearly in order, so only a few blocks of run_auc are ever in memory.
void write_traces(const hdf5::Group& group, Results& results, const Summary& summary) {
  struct Block {
    std::vector<double> values;
    std::int64_t filled = 0;
  };
  const CaseSet& cases = *problem_of(results.experiment(), summary.id).own;
  const std::int64_t runs = cases.runs_per_candidate();
  const hdf5::Shape shape = run_values_shape(summary, cases);
  const auto block_rows = static_cast<std::int64_t>(hdf5::NumberRows::block_rows(shape));
  // Only padding is worth compressing: full rows would hardly shrink, at a cost to rank 0.
  hdf5::NumberRows run_values =
      group.create_rows("run_auc", shape, summary.inner_runs < summary.candidates * runs);
  hdf5::PackedRows times = group.create_packed("hitting_times", hitting_times_shape(summary, cases),
                                               hitting_time_width(cases));
  std::map<std::int64_t, Block> blocks;
  results.visit_traces(summary, [&](std::int64_t row, const Trace& trace) {
    times.write(row, trace.hitting_times);
    const std::int64_t first = row - row % block_rows;
    const std::int64_t rows = std::min(block_rows, summary.candidates - first);
    Block& block = blocks[first];
    block.values.resize(rows * runs, std::numeric_limits<double>::quiet_NaN());
    std::ranges::copy(trace.run_values, block.values.begin() + (row - first) * runs);
    if (++block.filled < rows) return;
    run_values.write(first, block.values);
    blocks.erase(first);
  });
  times.close();
  run_values.close();
}

void write_one(const hdf5::Group& all, Results& results, const Summary& summary) {
  const Experiment& experiment = results.experiment();
  const hdf5::Group group = all.create(repetition_path(summary.id));
  write_repetition(group, results.read(summary), *experiment.target);
  if (summary.answer)
    group.set_attribute(
        "best", format_configuration(experiment.target->schema(), summary.answer->configuration));
  if (experiment.traces == Traces::runs) write_traces(group, results, summary);
}

void write_targets(const hdf5::Group& file, const TuningProblem& entry) {
  std::vector<double> values;
  for (const SharedCases& cases : entry.case_sets()) {
    const std::vector<double> own = cases->target_values();
    if (own.empty()) return;
    values.insert(values.end(), own.begin(), own.end());
  }
  const std::size_t each = entry.own->targets;
  group_in(file, "targets").write(group_name(entry.name), values, {values.size() / each, each});
}

}  // namespace

bool write_results_file(const std::filesystem::path& path, Results& results,
                        const std::function<bool()>& abandon) {
  hdf5::Group file = hdf5::Group::create_file(path);
  write_overview(file, results.overview(), *results.experiment().target);
  hdf5::Group all = file.create("results");
  for (int p = 0; p < std::ssize(results.experiment().problems); ++p) {
    const TuningProblem& entry = results.experiment().problems[p];
    const hdf5::Group problem = all.create(group_name(entry.name));
    problem.set_attribute("name", entry.name);
    write_targets(file, entry);
    if (const Confirmation* confirmation = results.confirmation(p))
      write_confirmation(file, *confirmation);
    for (const std::string& tuner : results.experiment().tuners) problem.create(tuner).close();
  }
  const File on_disk(path, O_RDONLY);
  for (const Summary& summary : results.overview().summaries) {
    if (abandon()) return false;
    if (summary.candidates > 0) write_one(all, results, summary);
    on_disk.start_sync();
  }
  all.close();
  file.close();
  return true;
}

}  // namespace cmatune
