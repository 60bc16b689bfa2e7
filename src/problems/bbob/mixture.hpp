// MA-BBOB (Vermetten, Ye, Bäck and Doerr 2023), with the instances of IOHexperimenter's ManyAffine.
// A mixture's logarithm is a weighted sum of the logarithms of some BBOB functions' errors, each
// function being shifted so that all have their optimum at one point.
#pragma once

#include <numbers>
#include <vector>

#include "problems/bbob/suite.hpp"

namespace cmatune::bbob {

/// The value is exp(Σ exponent·(ln error − kLogPrecision) + kLogPrecision), by rising function.
struct MixtureTerm {
  int function = 0;  ///< It has the mixture's instance number.
  double exponent = 0;
};

constexpr double kLogPrecision = -8 * std::numbers::ln10;
/// Errors are limited to these.
constexpr double kLeastError = 1e-12;
constexpr double kGreatestError = 1e20;

/// The same in every dimension.
std::vector<MixtureTerm> mixture_terms(int instance);

std::vector<double> mixture_optimum(Case which, int dimension, bool moved);

/// That at the optimum, about 1e-11.
double least_value(const std::vector<MixtureTerm>& terms);

}  // namespace cmatune::bbob
