#include "analysis/ecdf.hpp"

#include <algorithm>

#include "study/plan.hpp"
#include "study/validation.hpp"
#include "target/hitting_times.hpp"

namespace cmatune {
namespace {

int ecdf_validations(const Experiment& experiment) { return std::min(experiment.validations, 10); }

}  // namespace

EcdfPair validation_ecdfs(const StoredStudy& study, const Summary& summary, Pool& pool) {
  const Experiment& experiment = study.experiment();
  const TuningProblem& entry = problem_of(experiment, summary.id);
  const std::vector<Trial> trials =
      validation_trials(experiment, entry, tuned_configuration(summary));
  const Stream stream = phase_stream(experiment, summary.id, Phase::validation);
  std::vector<Request> requests;
  for (int i = 0; i < ecdf_validations(experiment); ++i) {
    requests.push_back(request_for(stream, trials[i].candidate));
    requests.push_back(request_for(stream, trials[experiment.validations + i].candidate));
  }
  const std::vector<Outcome> outcomes = rerun(study, pool, summary.id, std::move(requests), true);
  EcdfPair pair{Ecdf(*entry.own), Ecdf(*entry.own)};
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    (i % 2 == 0 ? pair.tuned : pair.defaults)
        .add(unpack_hitting_times(*entry.own, outcomes[i].trace.hitting_times));
  }
  return pair;
}

std::int64_t ecdf_runs(const Experiment& experiment, const Summary& summary) {
  return std::int64_t{2} * ecdf_validations(experiment) *
         problem_of(experiment, summary.id).own->runs_per_candidate();
}

EcdfPair stored_ecdfs(StoredStudy& study, const Summary& summary) {
  constexpr std::size_t kMostRows = 200;
  const std::vector<Row> rows = study.read(summary).rows;
  const Configuration& tuned = tuned_configuration(summary);
  std::vector<std::int64_t> matching;
  for (std::int64_t i = 0; i < std::ssize(rows) && matching.size() < kMostRows; ++i) {
    const Configuration& configuration = rows[i].candidate.configuration;
    if (configuration == tuned || configuration == Configuration{}) matching.push_back(i);
  }
  const CaseSet& cases = *problem_of(study.experiment(), summary.id).own;
  EcdfPair pair{Ecdf(cases), Ecdf(cases)};
  const auto times = study.hitting_times(summary, matching);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Configuration& configuration = rows[matching[i]].candidate.configuration;
    if (configuration == tuned) pair.tuned.add(times[i]);
    if (configuration == Configuration{}) pair.defaults.add(times[i]);
  }
  return pair;
}

}  // namespace cmatune
