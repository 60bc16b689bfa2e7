#include "cli/analysis_options.hpp"

#include "base/text.hpp"
#include "benchmark/job/stored_benchmark.hpp"
#include "benchmark/runtimes/best_2009.hpp"
#include "cli/command_line.hpp"
#include "cmatune/error.hpp"
#include "input/limits.hpp"
#include "logs/log_folder.hpp"
#include "minimize/report/record.hpp"

namespace cmatune {
namespace {

void refuse_options(const Arguments& arguments, std::initializer_list<const char*> options,
                    std::string_view kind) {
  for (const char* option : options) {
    if (!arguments.has(option)) continue;
    throw InputError(
        fmt::format("{} does not apply to {}, which is {}", option, arguments.text("FILE"), kind));
  }
}

void add_logs(Runtimes& runtimes, const NamedValue& folder) {
  std::vector<OptimiserLog> logs = read_log_folder(folder.value);
  for (OptimiserLog& log : logs) {
    const std::string own_name = log.name;
    if (folder.name) log.name = logs.size() == 1 ? *folder.name : *folder.name + ' ' + own_name;
    if (add_log(runtimes, log) > 0) continue;
    throw InputError(fmt::format(
        "--compare is {}, where {} has no run on a function and dimension that the benchmark has "
        "finished; allowed: logs on BBOB or MA-BBOB that share some",
        in_quotes(folder.value), in_quotes(own_name)));
  }
}

}  // namespace

Option file_option() {
  return {"FILE", "", "What tune, benchmark or minimize was given as --output", true};
}

std::vector<Option> with_analysis_options(const std::vector<Option>& own, const Option& file) {
  std::vector<Option> options{file};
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

Option compare_option() {
  return {"--compare", repeatable("[NAME=]FOLDER"),
          "For a benchmark: add other optimisers, from logs in COCO's or IOHprofiler's format"};
}

FileKind kind_of_file(const Arguments& arguments) {
  const std::filesystem::path file = arguments.text("FILE");
  if (holds_benchmark(file)) {
    refuse_options(arguments, {"--tuner", "--repetition", "--candidate", "--validation", "--run"},
                   "a benchmark");
    return FileKind::benchmark;
  }
  if (is_minimize_record(file)) {
    refuse_options(arguments,
                   {"--problem", "--tuner", "--repetition", "--candidate", "--validation", "--run",
                    "--compare", "--ert"},
                   "a record of minimize");
    return FileKind::record;
  }
  refuse_options(arguments, {"--compare", "--ert"}, "no benchmark");
  return FileKind::study;
}

NamedValue named_value(std::string_view option, const std::string& given) {
  constexpr std::size_t kLongestName = 200;
  const std::size_t sign = identity_of(given) ? std::string::npos : given.find('=');
  if (sign == std::string::npos) return {{}, given};
  if (sign == 0 || sign + 1 == given.size())
    Field::of(std::string(option), given).refuse("a value, or a name and a value around =");
  return {Field::of(std::string(option), given.substr(0, sign)).line_of_text(kLongestName),
          given.substr(sign + 1)};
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

Benchmark benchmark_of(const Arguments& arguments) {
  const std::filesystem::path file = arguments.text("FILE");
  const std::optional<std::string> folder = arguments.optional_text("--objective-folder");
  return read_benchmark(file, folder ? *folder / file.filename() : file);
}

Runtimes runtimes_to_compare(const Benchmark& benchmark, const Arguments& arguments) {
  Runtimes runtimes = runtimes_of(benchmark, arguments.optional_text("--problem"));
  for (const std::string& given : repeated_values(arguments, "--compare"))
    add_logs(runtimes, named_value("--compare", given));
  add_best_2009(runtimes);
  return runtimes;
}

bool may_run(const Arguments& arguments, const TuningProblem& problem) {
  return !problem.own->runs_users_code || arguments.has("--run-objective");
}

}  // namespace cmatune
