#pragma once

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "cli/objective_fixture.hpp"

namespace cmatune::test {

/// For objectives that need arithmetic.
class PythonModelTest : public ObjectiveTest {
 protected:
  /// Writes model.py, whose value is an expression of the point `x`, the `instance` and `s`, the
  /// squared distance from (1, 1, …).
  void write_model(const std::string& value) {
    folder_.write("model.py", fmt::format(R"(import os, random, sys
from math import *
instance = int(os.environ["CMATUNE_INSTANCE"])
for line in sys.stdin:
    x = [float(word) for word in line.split()]
    s = sum((a - 1) ** 2 for a in x)
    print({}, flush=True)
)",
                                          value));
  }

  /// Writes p.toml: a problem named `own` on that model in [−5, 5]^d, with these further lines.
  void write_model_problem(int dimension, int budget, const std::string& lines) {
    folder_.write("p.toml", fmt::format("[[problem]]\nname = 'own'\ncommand = ['python3', '-S', "
                                        "'model.py']\nlower = -5\nupper = 5\ndimension = {}\n"
                                        "budget = {}\n{}\n",
                                        dimension, budget, lines));
  }

  /// Of p.h5, instance after instance.
  std::vector<double> stored_targets() {
    std::istringstream numbers(succeed(
        "h5dump -y -m %.17g -o targets -d targets/own p.h5 >/dev/null && tr , ' ' <targets"));
    std::vector<double> targets;
    for (std::string word; numbers >> word;) targets.push_back(std::strtod(word.c_str(), nullptr));
    return targets;
  }
};

}  // namespace cmatune::test
