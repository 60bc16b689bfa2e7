// The largest input accepted. docs/experiment.md lists these.
#pragma once

#include <cstdint>

namespace cmatune {

constexpr int kMostProblems = 1'000;
constexpr int kLongestProblemName = 100;
constexpr int kMostCases = 10'000;
/// With the largest budget and the most targets, a candidate's earnings still fit 63 bits.
constexpr int kMostRunsPerCandidate = 1'000'000;
constexpr int kMostTargets = 1'000;

/// Of one parameter. The random forest gives each category a bit of a word.
constexpr int kMostCategories = 30;
constexpr int kMostListedValues = 4'096;
constexpr int kMostForbiddenRules = 1'000;

/// Rank 0 holds the candidates of a repetition while it writes or resumes it.
constexpr std::int64_t kMostEvaluations = 1'000'000;
/// Fitting a model costs time in proportion to the candidates so far.
constexpr std::int64_t kMostModelEvaluations = 100'000;
constexpr int kMostRepetitions = 10'000;
/// Of all problems and tuners; every command holds their summaries.
constexpr std::int64_t kMostRepetitionsInAll = 200'000;
constexpr int kMostValidations = 10'000;

}  // namespace cmatune
