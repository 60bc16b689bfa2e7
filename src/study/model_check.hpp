// Whether an objective still gives the values that it gave, so that stored work may be used.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cmatune {

/// A point, and what the objective gave there each time that it was asked.
struct Witness {
  int scored_problem = 0;
  int case_index = 0;
  std::vector<double> x;
  /// One is enough for an exact objective. Small changes of a noisy one need about 20.
  std::vector<double> values;
};

/// One value at each witness's point; a witness may be listed several times. All are of one case.
using WitnessEvaluator = std::function<std::vector<double>(std::span<const Witness* const>)>;

struct ModelChange {
  const Witness* witness = nullptr;
  /// As in "it gives 2.5 at the point 1 0.25, where it gave 3".
  std::string description;
};

/// The first change that neither rounding nor noise explains. Where nothing differs it takes one
/// evaluation per witness, and none for a witness that never had a finite value.
std::optional<ModelChange> find_model_change(std::span<const Witness> witnesses,
                                             const WitnessEvaluator& evaluate);

}  // namespace cmatune
