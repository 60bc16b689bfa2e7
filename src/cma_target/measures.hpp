// What the measures of the CMA-ES are called.
#pragma once

#include "input/field.hpp"
#include "problems/measure.hpp"
#include "target/target.hpp"

namespace cmatune {

/// Without a kind, it speaks of problems that differ in theirs.
Measure cma_measure(std::optional<MeasureKind> kind);

/// By its key.
MeasureKind read_measure(const Field& field);

}  // namespace cmatune
