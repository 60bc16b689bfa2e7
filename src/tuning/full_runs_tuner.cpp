#include "tuning/full_runs_tuner.hpp"

namespace cmatune {

FullRunsTuner::FullRunsTuner(const TunerSpec& spec) : spec_(spec), coordinates_(spec.space) {}

std::vector<Candidate> FullRunsTuner::ask() {
  std::vector<Candidate> generation;
  std::int64_t number = told_;
  if (number >= spec_.evaluations) return generation;
  for (const Configuration& configuration : trying_first() ? spec_.space.first : propose()) {
    generation.push_back(
        {configuration, {0, spec_.runs_per_candidate}, static_cast<std::uint64_t>(number)});
    if (++number == spec_.evaluations) break;
  }
  return generation;
}

void FullRunsTuner::tell(std::span<const Candidate> generation, std::span<const Score> scores) {
  for (std::size_t i = 0; i < generation.size(); ++i) {
    if (!best_ || scores[i].value > best_->observed) {
      best_ = Answer{generation[i].configuration, scores[i].value};
    }
  }
  learn(generation, scores);
  told_ += std::ssize(generation);
}

}  // namespace cmatune
