// What `report`, `explain` and `export` have in common.
#pragma once

#include <string_view>
#include <vector>

#include "analysis/output.hpp"
#include "analysis/stored_study.hpp"
#include "benchmark/runtimes/runtimes.hpp"
#include "cli/command.hpp"

namespace cmatune {

/// Of a command that reads any of the three kinds.
Option file_option();

/// `file`, then `own`, then the options that choose repetitions, and those about the objective.
std::vector<Option> with_analysis_options(const std::vector<Option>& own,
                                          const Option& file = {
                                              "FILE", "", "What tune was given as --output", true});

Option force_option();
Option same_objective_option();
Option compare_option();

/// What `tune`, `benchmark` and `minimize` write.
enum class FileKind { study, benchmark, record };

/// Of FILE; whatever is neither of the others counts as a study. Throws InputError if an option is
/// given that this kind has no use for.
FileKind kind_of_file(const Arguments& arguments);

/// From "NAME=VALUE", or from "VALUE", which has no name. A path that exists may hold "=" itself.
struct NamedValue {
  std::optional<std::string> name;
  std::string value;
};
NamedValue named_value(std::string_view option, const std::string& given);

StoredStudy study_of(const Arguments& arguments);
Selection selection_of(const Arguments& arguments);
OutputPath output_of(const Arguments& arguments, std::string_view option);

Benchmark benchmark_of(const Arguments& arguments);
/// The benchmark's, of --problem or of all, with the logs of --compare and COCO's reference.
Runtimes runtimes_to_compare(const Benchmark& benchmark, const Arguments& arguments);

/// Whether the objective is built in, or the user has allowed it to run.
bool may_run(const Arguments& arguments, const TuningProblem& problem);

}  // namespace cmatune
