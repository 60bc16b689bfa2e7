// What `report`, `explain` and `export` have in common.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/output.hpp"
#include "analysis/stored_study.hpp"
#include "benchmark/runtimes/runtimes.hpp"
#include "cli/command.hpp"

namespace cmatune {

/// FILE, then `own`, then the options that choose repetitions, and those about the objective.
std::vector<Option> with_analysis_options(const std::vector<Option>& own);

Option force_option();
Option same_objective_option();

StoredStudy study_of(const Arguments& arguments);
Selection selection_of(const Arguments& arguments);
OutputPath output_of(const Arguments& arguments, std::string_view option);

/// The benchmark's, of --problem or of all, with COCO's reference.
Runtimes runtimes_to_compare(const Benchmark& benchmark, const Arguments& arguments);

/// Whether the objective is built in, or the user has allowed it to run.
bool may_run(const Arguments& arguments, const TuningProblem& problem);

}  // namespace cmatune
