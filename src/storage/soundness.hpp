// Other programs can edit a results file, so what no job could have written counts as damage.
// These throw std::runtime_error.
#pragma once

#include "experiment/experiment.hpp"
#include "storage/overview.hpp"

namespace cmatune {

void check_format(int version);

void check_overview(const Overview& overview, const Experiment& experiment);

void check_repetition(const RepetitionData& data, const Experiment& experiment,
                      const RepetitionId& id);

}  // namespace cmatune
