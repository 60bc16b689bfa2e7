#include "cma_target/pooled_cases.hpp"

#include <algorithm>
#include <cmath>

#include "cma_target/auto_configuration.hpp"

namespace cmatune {
namespace {

/// What a run may earn in any dimension, since the AUC's own unit depends on the budget.
constexpr std::int64_t kPooledMostEarned = std::int64_t{1} << 42;

class PooledScorer final : public Scorer {
 public:
  explicit PooledScorer(std::span<const Problem> problems)
      : problems_(problems.begin(), problems.end()) {
    for (const Problem& problem : problems) {
      scorers_.push_back(parts_.emplace_back(problem).make_scorer());
    }
  }

  RunResults run(const Request& request, const Heartbeat& heartbeat) override {
    const auto [first, count] = request.runs;
    const int step = static_cast<int>(parts_.size());
    const std::size_t targets = parts_.front().targets;
    RunResults all{.earned = std::vector<std::int64_t>(count),
                   .evaluations = std::vector<std::int64_t>(count),
                   .hitting_times = std::vector<std::uint32_t>(count * targets),
                   .final_values = std::vector<double>(count)};
    for (int start = 0; start < std::min(step, count); ++start) {
      const int k = (first + start) % step;
      const RunRange own{(first + start) / step, (count - start - 1) / step + 1};
      const RunResults some =
          scorers_[k]->run({configuration_in(problems_[k], problems_, request.configuration),
                            request.stream.child(problems_[k].dimension), own},
                           heartbeat);
      all.solved += some.solved;
      for (int i = 0, run = start; i < own.count; ++i, run += step) {
        all.earned[run] =
            std::llround(1.0 * some.earned[i] / parts_[k].most_earned * kPooledMostEarned);
        all.evaluations[run] = some.evaluations[i];
        all.final_values[run] = some.final_values[i];
        std::copy_n(&some.hitting_times[i * targets], targets, &all.hitting_times[run * targets]);
      }
    }
    return all;
  }

  PointValues evaluate(int case_index, std::span<const double> points,
                       const Heartbeat& heartbeat) override {
    const int step = static_cast<int>(parts_.size());
    return scorers_[case_index % step]->evaluate(case_index / step, points, heartbeat);
  }

  // These are for users' code.
  void try_out(Stream /*stream*/, const Heartbeat& /*heartbeat*/) override {}
  PilotResults pilot(int /*case_index*/, int /*run*/, Stream /*stream*/,
                     const Heartbeat& /*heartbeat*/) override {
    return {};
  }
  FailureCount take_failures() override { return {}; }

 private:
  std::vector<Problem> problems_;
  std::vector<CmaCases> parts_;
  std::vector<std::unique_ptr<Scorer>> scorers_;
};

struct PooledRehearsal final : Rehearsal {
  Played play(const Configuration& configuration, int runs) override {
    const int count = static_cast<int>(parts.size());
    Played mean;
    for (int k = 0; k < count; ++k) {
      const Played one = parts[k]->play(configuration_in(problems[k], problems, configuration),
                                        std::max(1, runs / count));
      mean.score.value += one.score.value / count;
      mean.score.standard_error =
          std::hypot(mean.score.standard_error, one.score.standard_error / count);
      mean.seconds += one.seconds / count;
      mean.trace_seconds += one.trace_seconds / count;
      mean.trace_bytes += one.trace_bytes / count;
    }
    return mean;
  }

  std::vector<Problem> problems;
  std::vector<std::unique_ptr<Rehearsal>> parts;
};

}  // namespace

PooledCases::PooledCases(std::vector<Problem> by_dimension) : problems(std::move(by_dimension)) {
  // The highest dimension has the largest budget.
  const CmaCases last(problems.back());
  name = last.name;
  for (const int instance : last.instances)
    instances.insert(instances.end(), problems.size(), instance);
  for (const Problem& problem : problems) dimensions.push_back(problem.dimension);
  runs = last.runs;
  targets = last.targets;
  budget = last.budget;
  most_earned = kPooledMostEarned;
  runs_at_once = last.runs_at_once * static_cast<int>(problems.size());
  objective_text = last.objective_text;
  size_text = size_text_of(problems);
}

std::unique_ptr<Scorer> PooledCases::make_scorer() const {
  return std::make_unique<PooledScorer>(problems);
}

std::unique_ptr<Rehearsal> PooledCases::rehearse(Stream stream, double seconds,
                                                 std::int64_t candidates) const {
  auto rehearsal = std::make_unique<PooledRehearsal>();
  rehearsal->problems = problems;
  for (const Problem& problem : problems)
    rehearsal->parts.push_back(
        CmaCases(problem).rehearse(stream, seconds / problems.size(), candidates));
  return rehearsal;
}

std::optional<ChangedKey> PooledCases::change_since(const CaseSet& stored) const {
  return changed_key(stored, *this);
}

}  // namespace cmatune
