// A name such as "auto" may stand for other settings in each dimension, so a benchmark takes a
// problem over several dimensions as one problem for each.
#pragma once

#include "experiment/experiment.hpp"

namespace cmatune {

/// The parts are named as in "f8, 5-D"; each one's `Problem` keeps the name in the file. One that
/// has only held-out cases has them as its own too. Throws InputError.
Experiment split_by_dimension(Experiment experiment);

/// For a benchmark's pool.
std::unique_ptr<Worker> make_benchmark_worker(std::string_view setup);

struct BenchmarkSet {
  std::string problem;
  bool held_out = false;
  int index = 0;  ///< Its `case_set_index`.
  SharedCases cases;
};

/// Each set of a split experiment, once.
std::vector<BenchmarkSet> benchmark_sets(const Experiment& experiment);

}  // namespace cmatune
