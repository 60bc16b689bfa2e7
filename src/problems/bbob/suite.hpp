// The names and limits of the noiseless BBOB suite (Hansen, Finck, Ros and Auger 2009).
#pragma once

#include <string>
#include <string_view>

#include "problems/problem.hpp"

namespace cmatune::bbob {

/// Functions and instances count from 1.
constexpr int kFunctionCount = 24;
/// Stands for MA-BBOB, each of whose instances is a mixture of the others; see mixture.hpp.
constexpr int kMixture = kFunctionCount + 1;
/// Further up, some instances seed the suite's generator with zero and are not defined.
constexpr int kLargestInstance = 10'000'000;
constexpr int kSmallestDimension = 2;

std::string_view function_name(int function);

/// How users spell `kMixture`.
constexpr std::string_view kMixtureKey = "ma-bbob";

inline bool is_mixture(const BbobSet& set) { return set.functions == std::vector{kMixture}; }

/// Whether these are COCO's own functions, so that its published results compare.
inline bool is_standard(const BbobSet& set) {
  return !set.functions.empty() && !is_mixture(set) && !set.moved;
}

/// As in "f20", "f1-5,8", "ma-bbob" or "f1-24 anywhere".
std::string short_name(const BbobSet& set);

struct Case {
  int function = 0;
  int instance = 0;
};

/// The cases list every instance of the first function, then those of the second, and so on.
Case case_of(const BbobSet& set, int case_index);

}  // namespace cmatune::bbob
