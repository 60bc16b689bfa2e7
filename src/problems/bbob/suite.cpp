#include "problems/bbob/suite.hpp"

#include <array>

#include "base/text.hpp"

namespace cmatune::bbob {

std::string_view function_name(int function) {
  constexpr std::array<std::string_view, kFunctionCount> kNames{"Sphere",
                                                                "Separable ellipsoid",
                                                                "Separable Rastrigin",
                                                                "Bueche-Rastrigin",
                                                                "Linear slope",
                                                                "Attractive sector",
                                                                "Step ellipsoid",
                                                                "Rosenbrock",
                                                                "Rotated Rosenbrock",
                                                                "Ellipsoid",
                                                                "Discus",
                                                                "Bent cigar",
                                                                "Sharp ridge",
                                                                "Different powers",
                                                                "Rastrigin",
                                                                "Weierstrass",
                                                                "Schaffers F7",
                                                                "Ill-conditioned Schaffers F7",
                                                                "Griewank-Rosenbrock",
                                                                "Schwefel",
                                                                "Gallagher 101 peaks",
                                                                "Gallagher 21 peaks",
                                                                "Katsuura",
                                                                "Lunacek bi-Rastrigin"};
  return function == kMixture ? "MA-BBOB" : kNames.at(function - 1);
}

std::string short_name(const BbobSet& set) {
  return (is_mixture(set) ? std::string(kMixtureKey) : 'f' + describe_numbers(set.functions)) +
         (set.moved ? " anywhere" : "");
}

Case case_of(const BbobSet& set, int case_index) {
  const std::size_t instances = set.instances.size();
  return {set.functions.at(case_index / instances), set.instances.at(case_index % instances)};
}

}  // namespace cmatune::bbob
