#include "storage/results_writer.hpp"

#include <fcntl.h>

#include <algorithm>
#include <limits>
#include <map>

#include "experiment/settings_file.hpp"
#include "storage/tables.hpp"
#include "study/hitting_times.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

// Traces come nearly in order, so only a few blocks of run_auc are ever in memory.
void write_traces(const hdf5::Group& group, Results& results, const Summary& summary) {
  struct Block {
    std::vector<double> values;
    std::int64_t filled = 0;
  };
  const Problem& problem = problem_of(results.experiment(), summary.id).problem;
  const std::int64_t runs = runs_per_candidate(problem);
  const hdf5::Shape shape = run_auc_shape(summary, problem);
  const auto block_rows = static_cast<std::int64_t>(hdf5::NumberRows::block_rows(shape));
  // Only padding is worth compressing: full rows would hardly shrink, at a cost to rank 0.
  hdf5::NumberRows run_auc =
      group.create_rows("run_auc", shape, summary.inner_runs < summary.candidates * runs);
  hdf5::PackedRows times = group.create_packed(
      "hitting_times", hitting_times_shape(summary, problem), hitting_time_width(problem));
  std::map<std::int64_t, Block> blocks;
  results.visit_traces(summary, [&](std::int64_t row, const Trace& trace) {
    times.write(row, trace.hitting_times);
    const std::int64_t first = row - row % block_rows;
    const std::int64_t rows = std::min(block_rows, summary.candidates - first);
    Block& block = blocks[first];
    block.values.resize(rows * runs, std::numeric_limits<double>::quiet_NaN());
    std::ranges::copy(trace.run_auc, block.values.begin() + (row - first) * runs);
    if (++block.filled < rows) return;
    run_auc.write(first, block.values);
    blocks.erase(first);
  });
  times.close();
  run_auc.close();
}

void write_one(const hdf5::Group& all, Results& results, const Summary& summary) {
  const Experiment& experiment = results.experiment();
  const hdf5::Group group = all.create(repetition_path(summary.id));
  write_repetition(group, results.read(summary), experiment.validations);
  if (summary.answer) group.set_attribute("best", format_settings(summary.answer->settings));
  if (experiment.traces == Traces::runs) write_traces(group, results, summary);
}

/// As values of a user's objective, since no table could tell what a pilot chose.
void write_targets(const hdf5::Group& file, const TuningProblem& entry) {
  std::vector<double> values;
  std::vector<const Problem*> kinds{&entry.problem};
  if (entry.test) kinds.push_back(&*entry.test);
  for (const Problem* problem : kinds) {
    if (!problem->user || !has_goals(*problem)) return;
    for (int c = 0; c < case_count(*problem); ++c) {
      const Goal goal = goal_of(*problem, c);
      for (const double target : goal.targets)
        values.push_back(sign_of(*problem) * (goal.offset + target));
    }
  }
  const std::size_t each = entry.problem.targets.size();
  group_in(file, "targets")
      .write(group_name(entry.problem.name), values, {values.size() / each, each});
}

}  // namespace

bool write_results_file(const std::filesystem::path& path, Results& results,
                        const std::function<bool()>& abandon) {
  hdf5::Group file = hdf5::Group::create_file(path);
  write_overview(file, results.overview());
  hdf5::Group all = file.create("results");
  for (int p = 0; p < std::ssize(results.experiment().problems); ++p) {
    const TuningProblem& entry = results.experiment().problems[p];
    const hdf5::Group problem = all.create(group_name(entry.problem.name));
    problem.set_attribute("name", entry.problem.name);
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
