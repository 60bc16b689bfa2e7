// What the runs before tuning find out. Values are as the objective gave them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cmatune {

/// Its values are NaN if none was finite. Format 1 has nothing after `best`.
struct PilotRun {
  std::string problem;
  int instance = 0;
  int run = 0;
  double first = 0;  ///< The first finite value.
  double best = 0;
  std::int64_t budget = 0;
  /// The median and the standard deviation of further values at the best point.
  double remeasured = 0;
  double noise = 0;
  /// The best value so far, from `first` on, whenever it had come four times closer to `best`.
  std::vector<double> improvements = {};
};

using PilotRunsByCase = std::vector<std::vector<const PilotRun*>>;

/// A run that is planned for one case.
struct PilotStep {
  int run = 0;
  double evaluations = 1;  ///< At most, if the objective is not noisy.
  int witnesses = 0;       ///< At most.
  /// Whether scores are measured against it. If not, it only finds witnesses.
  bool sets_scale = true;
};

/// A `Witness` by names, which stay when an extension reorders the problems.
struct WitnessRecord {
  std::string problem;
  int instance = 0;
  std::vector<double> x;
  std::vector<double> values;
};

struct PilotResults {
  std::vector<PilotRun> runs;
  std::vector<WitnessRecord> witnesses;

  void append(const PilotResults& more) {
    runs.insert(runs.end(), more.runs.begin(), more.runs.end());
    witnesses.insert(witnesses.end(), more.witnesses.begin(), more.witnesses.end());
  }
};

void fields(auto& wire, PilotRun& r) {
  wire(r.problem, r.instance, r.run, r.first, r.best, r.budget, r.remeasured, r.noise,
       r.improvements);
}
void fields(auto& wire, WitnessRecord& w) { wire(w.problem, w.instance, w.x, w.values); }
void fields(auto& wire, PilotResults& r) { wire(r.runs, r.witnesses); }

}  // namespace cmatune
