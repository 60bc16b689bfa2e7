#pragma once

#include <cstdint>

namespace cmatune {

/// Step sizes are stated for the box [−kBound, kBound]^d, which is BBOB's.
constexpr double kBound = 5;

constexpr double kLargestCoordinate = 1e300;
constexpr double kSmallestStep = 1e-300;
/// Of an integer variable.
constexpr double kMostLevels = 1e9;

/// Of BBOB problems.
constexpr int kLargestDimension = 100;
/// Of any problem.
constexpr int kMostVariables = 500;
constexpr int kLargestLambda = 4096;
/// A hitting time fits 32 bits.
constexpr std::int64_t kLargestBudget = 1'000'000'000;

}  // namespace cmatune
