#pragma once

#include "analysis/stored_study.hpp"
#include "parallel/pool.hpp"

namespace cmatune {

/// Scores requests on the tuning cases of the repetition's problem, on workers from
/// `make_worker_from`. Results do not depend on their number. An edited objective is an InputError.
std::vector<Outcome> rerun(const StoredStudy& study, Pool& pool, const RepetitionId& id,
                           std::vector<Request> requests, bool with_traces = false);

/// What so many runs would take, going by the repetition's own.
double expected_core_seconds(const Summary& summary, std::int64_t runs);

}  // namespace cmatune
