#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <climits>
#include <functional>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "benchmark/job/job.hpp"
#include "benchmark/summary/summary.hpp"
#include "cli/analysis_options.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/job_host.hpp"
#include "cli/minimize_settings.hpp"
#include "cma_target/cma_cases.hpp"
#include "cma_target/problem_options.hpp"
#include "cmatune/error.hpp"
#include "minimize/tuned_settings.hpp"
#include "problems/bbob/suite.hpp"

namespace cmatune {
namespace {

/// Those that an experiment file takes the place of.
std::vector<Option> bbob_options() {
  Option optimum = optimum_option();
  optimum.help += "; by default, " + std::exchange(optimum.default_value, "");
  return {{"--function", "LIST", "BBOB functions, as in 1-5,8, or ma-bbob; by default, all 24"},
          {"--dimension", "LIST", "Numbers of variables, as in 2,5,10"},
          {"--budget-per-dimension", "B", "Evaluations per run, divided by the dimension"},
          {"--budget", "B", "Evaluations per run, in place of that"},
          {"--instances", "LIST", "Instances of each function; by default, 1-15"},
          optimum,
          {"--runs", "N", "Runs per instance; by default, 1"},
          {"--seed", "S", "All runs follow from this; by default, 1"}};
}

/// The experiment file that the options stand for, with one problem for each dimension.
std::string bbob_experiment_text(const Arguments& arguments) {
  if (!arguments.has("--dimension"))
    throw InputError(
        "give --dimension, or an experiment file, also to resume or extend a benchmark");
  const std::int64_t seed =
      arguments.has("--seed")
          ? arguments.integer("--seed", 0, std::numeric_limits<std::int64_t>::max())
          : 1;
  const bool per_dimension = arguments.has("--budget-per-dimension");
  if (per_dimension == arguments.has("--budget"))
    throw InputError("give either --budget-per-dimension or --budget");
  const SharedCases cases =
      problem_from_options(
          {.functions = arguments.optional_text("--function").value_or("1-24"),
           .dimension = arguments.text("--dimension"),
           .budget = arguments.text(per_dimension ? "--budget-per-dimension" : "--budget"),
           .instances = arguments.optional_text("--instances").value_or("1-15"),
           .runs = arguments.optional_text("--runs").value_or("1"),
           .optimum = arguments.optional_text("--optimum").value_or("standard"),
           .budget_is_per_dimension = per_dimension})
          .own;
  std::string text = fmt::format("seed = {}\n", seed);
  for (const Problem& problem : cma_problems(*cases)) {
    text += fmt::format(
        "\n[[problem]]\nname = \"{0}-D\"\nfunctions = \"{1}\"\ndimension = {0}\nbudget = {2}\n"
        "instances = \"{3}\"\nruns = {4}\n",
        problem.dimension,
        bbob::is_mixture(problem.bbob) ? std::string(bbob::kMixtureKey)
                                       : describe_numbers(problem.bbob.functions),
        problem.budget, describe_numbers(problem.bbob.instances), problem.runs);
    if (problem.bbob.moved) text += "optimum = \"anywhere\"\n";
  }
  return text;
}

Experiment benchmark_experiment(const Arguments& arguments) {
  if (!arguments.has("EXPERIMENT"))
    return parse_experiment(bbob_experiment_text(arguments), arguments.text("--output"));
  for (const Option& option : bbob_options()) {
    if (!arguments.has(option.name)) continue;
    throw InputError(fmt::format(
        "give {} or an experiment file, not both. If {} is not meant as one, write a list as in "
        "2,5,10, and --settings once for each",
        option.name, in_quotes(arguments.text("EXPERIMENT"))));
  }
  return read_experiment(arguments.text("EXPERIMENT"));
}

/// Other commands replace tuned settings that lost, but here they are what is to be compared.
Settings tuned_even_if_lost(const std::string& results, const Problem& problem) {
  const TunedSettings found = tuned_settings_in(results, problem.name, problem.dimension);
  const std::string warning = distance_warning(found.tuned_for, {&problem, 1});
  if (!warning.empty()) fmt::print(stderr, "{}: {}\n", results, warning);
  return found.tuned;
}

bool is_settings_word(std::string_view text) {
  return same_word(text, "auto") || same_word(text, "default");
}

NamedSettings settings_named_by(const std::string& given) {
  const auto [own_name, source] = named_value("--settings", given);
  std::string name = own_name ? std::string(trimmed(*own_name))
                              : Field::of("--settings", given).line_of_text(PATH_MAX);
  if (is_settings_word(given)) boost::to_lower(name);
  if (is_settings_word(source) ||
      same_word(std::filesystem::path(source).extension().string(), ".toml")) {
    return {name, [source = source](const Problem& on) {
              return named_settings(source, {&on, 1});
            }};
  }
  try {
    [[maybe_unused]] const Results readable(source);
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "--settings is {}, but {}; allowed: auto, default, a file that ends in .toml, or results "
        "of tune, each with a --settings of its own",
        in_quotes(given), error.what()));
  }
  return {name, std::bind_front(tuned_even_if_lost, source)};
}

std::vector<BenchmarkEntry> entries_of(const Arguments& arguments, const Experiment& experiment) {
  std::vector<NamedSettings> all;
  for (const std::string& given : repeated_values(arguments, "--settings")) {
    NamedSettings settings = settings_named_by(given);
    if (std::ranges::count(all, settings.name, &NamedSettings::name) > 0) {
      throw InputError(fmt::format("--settings gives the name {} twice; allowed: each name once",
                                   in_quotes(settings.name)));
    }
    all.push_back(std::move(settings));
  }
  return plan_entries(experiment, all);
}

ExitStatus run_benchmark_command(const Arguments& arguments, Pool& pool) {
  TerminalJob job(arguments, pool);
  const Experiment experiment = split_by_dimension(benchmark_experiment(arguments));
  StoredBenchmark log(arguments.text("--output"), experiment, entries_of(arguments, experiment),
                      job.host());
  const ExitStatus status =
      job.run([&] { return run_benchmark(log, pool, job, arguments.has("--same-objective")); },
              [&] { return log.abandon(); }, [&] { return log.benchmark().progress(); });
  if (status != ExitStatus::done) return status;
  const Runtimes runtimes = runtimes_to_compare(log.benchmark(), arguments);
  fmt::print("{}", arguments.has("--json") ? benchmark_json(log.benchmark(), runtimes)
                                           : benchmark_text(runtimes, SummaryDetail::shares));
  return status;
}

}  // namespace

Command benchmark_command() {
  std::vector<Option> options = bbob_options();
  options.insert(options.begin(),
                 {"EXPERIMENT", "", "An experiment file, whose problems take the place of BBOB"});
  options.insert(
      options.end(),
      {{"--settings", repeatable("[NAME=]SETTINGS"),
        "auto, default, a .toml file of settings, or results of tune; once for each", true},
       {"--output", "FILE", "The HDF5 file of runs", true},
       {"--json", "", "Print the summary as one JSON document"},
       time_limit_option(),
       same_objective_option()});
  return {.name = "benchmark",
          .summary = "Compares settings on BBOB or on your problems; resumes or extends that",
          .example =
              "cmatune benchmark --function 1-24 --dimension 2,5,10 --budget-per-dimension 1000 "
              "--settings auto --settings tuned.toml --output bench.h5",
          .options = std::move(options),
          .run_on_pool = run_benchmark_command,
          .make_worker = make_benchmark_worker,
          .prepare = [](const Arguments&) { hold_stop_signals(); }};
}

}  // namespace cmatune
