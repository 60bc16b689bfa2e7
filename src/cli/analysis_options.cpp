#include "cli/analysis_options.hpp"

#include "benchmark/runtimes/best_2009.hpp"
#include "input/limits.hpp"

namespace cmatune {

std::vector<Option> with_analysis_options(const std::vector<Option>& own) {
  std::vector<Option> options{{"FILE", "", "What tune was given as --output", true}};
  options.insert(options.end(), own.begin(), own.end());
  options.insert(options.end(),
                 {{"--problem", "NAME", "Only this problem"},
                  {"--tuner", "NAME", "Only this tuner"},
                  {"--repetition", "N", "Only this repetition, counted from 0"},
                  {"--run-objective", "",
                   "Make the runs that are needed, even if they take long or use a command or "
                   "library that the file names"},
                  {"--objective-folder", "FOLDER",
                   "Where the experiment file was, for a command or library with a relative path; "
                   "by default, the folder of FILE"},
                  same_objective_option()});
  return options;
}

Option force_option() { return {"--force", "", "Replace files that exist"}; }

Option same_objective_option() {
  return {"--same-objective", "", "Go on even if your objective gives other values than it did"};
}

StoredStudy study_of(const Arguments& arguments) {
  return StoredStudy(arguments.text("FILE"), arguments.optional_text("--objective-folder"),
                     arguments.has("--same-objective"));
}

Selection selection_of(const Arguments& arguments) {
  Selection selection{arguments.optional_text("--problem"), arguments.optional_text("--tuner")};
  if (arguments.has("--repetition")) {
    selection.repetition = arguments.integer("--repetition", 0, kMostRepetitions - 1);
  }
  return selection;
}

OutputPath output_of(const Arguments& arguments, std::string_view option) {
  return {arguments.text(option), arguments.has("--force")};
}

Runtimes runtimes_to_compare(const Benchmark& benchmark, const Arguments& arguments) {
  Runtimes runtimes = runtimes_of(benchmark, arguments.optional_text("--problem"));
  add_best_2009(runtimes);
  return runtimes;
}

bool may_run(const Arguments& arguments, const TuningProblem& problem) {
  return !problem.own->runs_users_code || arguments.has("--run-objective");
}

}  // namespace cmatune
