#include "study/tuning.hpp"

#include "study/plan.hpp"

namespace cmatune {

Tuning::Tuning(const Experiment& experiment, const RepetitionId& id, std::string_view history)
    : tuner_(find_tuner(id.tuner)->make(tuner_spec(experiment, id))) {
  for (Decoder wire(history); !wire.at_end();) tell(wire.read<std::vector<Row>>());
}

std::vector<Row> Tuning::ask() {
  std::vector<Row> rows;
  for (Candidate& candidate : tuner_->ask()) rows.push_back({std::move(candidate), generation_});
  return rows;
}

void Tuning::tell(std::span<const Row> rows) {
  std::vector<Candidate> candidates;
  std::vector<Score> scores;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    candidates.push_back(rows[i].candidate);
    scores.push_back(rows[i].score);
    if (i + 1 < rows.size() && rows[i + 1].generation == rows[i].generation) continue;
    tuner_->tell(candidates, scores);
    generation_ = rows[i].generation + 1;
    candidates.clear();
    scores.clear();
  }
}

}  // namespace cmatune
