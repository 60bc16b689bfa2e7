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

/// One number per run. Traces come nearly in order, so only a few blocks are ever in memory.
class RunTable {
 public:
  // Only padding is worth compressing: full rows would hardly shrink, at a cost to rank 0.
  RunTable(const hdf5::Group& group, const std::string& name, const Summary& summary,
           const CaseSet& cases)
      : candidates_(summary.candidates),
        runs_(cases.runs_per_candidate()),
        block_rows_(static_cast<std::int64_t>(
            hdf5::NumberRows::block_rows(run_values_shape(summary, cases)))),
        rows_(group.create_rows(name, run_values_shape(summary, cases),
                                summary.inner_runs < candidates_ * runs_)) {}

  void write(std::int64_t row, std::span<const double> values) {
    const std::int64_t first = row - row % block_rows_;
    const std::int64_t rows = std::min(block_rows_, candidates_ - first);
    Block& block = blocks_[first];
    block.values.resize(rows * runs_, std::numeric_limits<double>::quiet_NaN());
    std::ranges::copy(values, block.values.begin() + (row - first) * runs_);
    if (++block.filled < rows) return;
    rows_.write(first, block.values);
    blocks_.erase(first);
  }
  void close() { rows_.close(); }

 private:
  struct Block {
    std::vector<double> values;
    std::int64_t filled = 0;
  };
  std::int64_t candidates_;
  std::int64_t runs_;
  std::int64_t block_rows_;
  hdf5::NumberRows rows_;
  std::map<std::int64_t, Block> blocks_;
};

void write_traces(const hdf5::Group& file, const hdf5::Group& group, Results& results,
                  const Summary& summary) {
  const CaseSet& cases = *problem_of(results.experiment(), summary.id).own;
  const Measure measure = measure_of(results.experiment(), summary.id);
  RunTable scores(group, "run_" + measure.key, summary, cases);
  std::optional<RunTable> costs;
  if (measure.has_costs) costs.emplace(group, "run_cost", summary, cases);
  std::optional<RunTable> finals;
  if (const auto path = final_values_path(results.experiment(), summary.id)) {
    group_in(group_in(group_in(file, "final_values"), group_name(summary.id.problem)),
             summary.id.tuner);
    finals.emplace(file, *path, summary, cases);
  }
  std::optional<hdf5::PackedRows> times;
  if (cases.targets > 0)
    times.emplace(group.create_packed("hitting_times", hitting_times_shape(summary, cases),
                                      hitting_time_width(cases)));
  results.visit_traces(summary, [&](std::int64_t row, const Trace& trace) {
    if (times) times->write(row, trace.hitting_times);
    scores.write(row, trace.run_values);
    if (costs) costs->write(row, trace.run_costs);
    if (finals) finals->write(row, trace.final_values);
  });
  if (times) times->close();
  scores.close();
  if (costs) costs->close();
  if (finals) finals->close();
}

void write_one(const hdf5::Group& file, const hdf5::Group& all, Results& results,
               const Summary& summary) {
  const Experiment& experiment = results.experiment();
  const hdf5::Group group = all.create(repetition_path(summary.id));
  write_repetition(group, results.read(summary), experiment.target->schema(),
                   measure_of(experiment, summary.id));
  if (summary.answer)
    group.set_attribute(
        "best", format_configuration(experiment.target->schema(), summary.answer->configuration));
  if (experiment.traces == Traces::runs) write_traces(file, group, results, summary);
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
    problem.set_attribute("measure", results.experiment().target->measure_of(*entry.own).key);
    write_targets(file, entry);
    if (const Confirmation* confirmation = results.confirmation(p))
      write_confirmation(file, *confirmation, results.experiment());
    for (const std::string& tuner : results.experiment().tuners) problem.create(tuner).close();
  }
  const File on_disk(path, O_RDONLY);
  for (const Summary& summary : results.overview().summaries) {
    if (abandon()) return false;
    if (summary.candidates > 0) write_one(file, all, results, summary);
    on_disk.start_sync();
  }
  all.close();
  file.close();
  return true;
}

}  // namespace cmatune
