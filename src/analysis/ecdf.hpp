// The empirical distribution of hitting times, for tuned and default settings.
#pragma once

#include <cstdint>

#include "analysis/rerun.hpp"
#include "target/ecdf.hpp"

namespace cmatune {

struct EcdfPair {
  Ecdf tuned;
  Ecdf defaults;
};

/// From the first of the repetition's validation runs, which are made again.
EcdfPair validation_ecdfs(const StoredStudy& study, const Summary& summary, Pool& pool);

/// How many inner runs that takes.
std::int64_t ecdf_runs(const Experiment& experiment, const Summary& summary);

/// From the stored runs of those candidates that have these settings; there may be none.
EcdfPair stored_ecdfs(StoredStudy& study, const Summary& summary);

}  // namespace cmatune
