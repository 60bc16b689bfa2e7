#include "storage/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "storage/columns.hpp"
#include "storage/job_tables.hpp"
#include "study/plan.hpp"
#include "study/validation.hpp"

namespace cmatune {
namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

/// A Summary without optionals: what it lacks is NaN.
struct SummaryRecord {
  Summary summary;
  Answer answer{{}, kMissing};
  Comparison validation{kMissing, kMissing, kMissing, kMissing,
                        kMissing, kMissing, kMissing, kMissing};
  Comparison test = validation;
};

void summary_columns(const auto& columns, const Measure& measure) {
  const auto of = [](auto... members) { return nested(&SummaryRecord::summary, members...); };
  columns("problem", of(&Summary::id, &RepetitionId::problem));
  columns("tuner", of(&Summary::id, &RepetitionId::tuner));
  columns("repetition", of(&Summary::id, &RepetitionId::number));
  columns("evaluations", of(&Summary::candidates));
  columns("generations", of(&Summary::generations));
  columns("inner_runs", of(&Summary::inner_runs));
  columns("complete", of(&Summary::complete));
  columns("observed_" + measure.key, nested(&SummaryRecord::answer, &Answer::observed));
  for (const auto part : {&SummaryRecord::validation, &SummaryRecord::test}) {
    const std::string prefix = part == &SummaryRecord::test ? "test_" : "";
    columns(prefix + "validated_" + measure.key, nested(part, &Comparison::tuned));
    columns(prefix + "default_" + measure.key, nested(part, &Comparison::defaults));
    columns(prefix + "gain", nested(part, &Comparison::gain));
    columns(prefix + "gain_low", nested(part, &Comparison::gain_low));
    columns(prefix + "gain_high", nested(part, &Comparison::gain_high));
    columns(prefix + "solved", nested(part, &Comparison::solved));
    if (!measure.has_costs) continue;
    columns(prefix + "validated_cost", nested(part, &Comparison::tuned_cost));
    columns(prefix + "default_cost", nested(part, &Comparison::default_cost));
  }
}

void timing_columns(const auto& columns) {
  columns("model_seconds", nested(&SummaryRecord::summary, &Summary::model_seconds));
  columns("scoring_seconds", nested(&SummaryRecord::summary, &Summary::scoring_seconds));
}

void candidate_columns(const auto& columns, const Measure& measure) {
  if (measure.has_costs) columns("cost", nested(&Row::score, &Score::cost));
  columns(measure.key, nested(&Row::score, &Score::value));
  columns("stderr", nested(&Row::score, &Score::standard_error));
  columns("solved", nested(&Row::score, &Score::solved));
  columns("generation", &Row::generation);
  columns("first_run", nested(&Row::candidate, &Candidate::runs, &RunRange::first));
  columns("runs", nested(&Row::candidate, &Candidate::runs, &RunRange::count));
  columns("stream", nested(&Row::candidate, &Candidate::stream));
}

/// Those with several numbers per generation; `shape` is that of one generation's.
void distribution_arrays(std::uint64_t size, const auto& array) {
  array("mean", &SearchDistribution::mean, hdf5::Shape{size});
  array("covariance", &SearchDistribution::covariance, hdf5::Shape{size, size});
  array("scale", &SearchDistribution::scale, hdf5::Shape{size});
}

auto pointers_to(auto& records, auto member) {
  std::vector<decltype(&member(records[0]))> pointers;
  pointers.reserve(records.size());
  for (auto& record : records) pointers.push_back(&member(record));
  return pointers;
}

constexpr auto kRowConfiguration = nested(&Row::candidate, &Candidate::configuration);
constexpr auto kBestConfiguration = nested(&SummaryRecord::answer, &Answer::configuration);

void write_distributions(const hdf5::Group& group, const std::vector<SearchDistribution>& all) {
  ColumnWriter<SearchDistribution>{group, all}("sigma", &SearchDistribution::sigma);
  distribution_arrays(all[0].mean.size(), [&](const char* name, auto member, hdf5::Shape shape) {
    std::vector<double> values;
    for (const SearchDistribution& one : all) {
      values.insert(values.end(), (one.*member).begin(), (one.*member).end());
    }
    shape.insert(shape.begin(), all.size());
    group.write(name, values, shape);
  });
}

std::vector<SearchDistribution> read_distributions(const hdf5::Group& group) {
  std::vector<SearchDistribution> all(length_of(group, "sigma"));
  ColumnReader<SearchDistribution>{group, all}("sigma", &SearchDistribution::sigma);
  const std::uint64_t size = group.shape_of("mean").at(1);
  distribution_arrays(size, [&](const char* name, auto member, hdf5::Shape shape) {
    shape.insert(shape.begin(), all.size());
    const std::vector<double> values = group.read<double>(name, shape);
    const std::size_t each = values.size() / all.size();
    for (std::size_t i = 0; i < all.size(); ++i) {
      (all[i].*member).assign(values.begin() + i * each, values.begin() + (i + 1) * each);
    }
  });
  return all;
}

/// Those that hold no score are left out.
void validation_arrays(auto& validation, const Measure& measure, const auto& array) {
  for (auto* scores : {&validation.own, &validation.held_out}) {
    const std::string prefix = scores == &validation.own ? "" : "test_";
    const auto contenders = [&](const std::string& start, auto& of) {
      array(start + measure.key, of.tuned);
      array(start + "default_" + measure.key, of.defaults);
      array(start + "auto_" + measure.key, of.automatic);
    };
    contenders(prefix, *scores);
    array(prefix + "ecdf", scores->ecdfs.tuned);
    array(prefix + "default_ecdf", scores->ecdfs.defaults);
    array(prefix + "auto_ecdf", scores->ecdfs.automatic);
    for (auto& part : scores->by_dimension)
      contenders(fmt::format("{}d{}_", prefix, part.dimension), part);
    array(prefix + "cost", scores->tuned_costs);
    array(prefix + "default_cost", scores->default_costs);
  }
}

void write_validation(const hdf5::Group& group, const Validation& validation,
                      const Measure& measure) {
  validation_arrays(validation, measure,
                    [&](const std::string& name, const std::vector<double>& scores) {
                      if (!scores.empty()) group.write(name, scores);
                    });
}

Validation read_validation(const hdf5::Group& group, const TuningProblem& problem,
                           const Measure& measure) {
  Validation validation;
  for (const int dimension : problem.own->dimensions) scores_in(validation.own, dimension);
  if (problem.held_out) {
    for (const int dimension : problem.held_out->dimensions)
      scores_in(validation.held_out, dimension);
  }
  validation_arrays(validation, measure, [&](const std::string& name, std::vector<double>& scores) {
    if (group.has(name)) scores = group.read<double>(name, {length_of(group, name)});
  });
  return validation;
}

/// Of each repetition that is named as its problem's winner.
std::vector<Confirmation> read_confirmations(const hdf5::Group& all,
                                             std::span<const Summary> summaries,
                                             const Experiment& experiment) {
  std::vector<Confirmation> confirmations;
  std::set<std::string> problems;
  for (const Summary& summary : summaries) problems.insert(summary.id.problem);
  for (const std::string& problem : problems) {
    if (!all.has(group_name(problem))) continue;
    const hdf5::Group group = all.open(group_name(problem));
    Confirmation confirmation{{problem, group.read<std::string>("tuner", {1}).front(),
                               group.read<int>("repetition", {1}).front()}};
    const auto winner = std::ranges::find(summaries, confirmation.winner, &Summary::id);
    if (winner == summaries.end()) throw hdf5::Error("its confirmation names no repetition");
    confirmation.configuration = winner->answer.value_or(Answer{}).configuration;
    const Measure measure = measure_of(experiment, confirmation.winner);
    confirmation.scores =
        read_validation(group, problem_of(experiment, confirmation.winner), measure);
    if (group.has(measure.key))
      confirmation.scores.own.solved = group.read<double>("solved", {1}).front();
    confirmations.push_back(std::move(confirmation));
  }
  return confirmations;
}

}  // namespace

std::string group_name(std::string_view text) {
  const bool is_dots = text == "." || text == "..";
  std::string name;
  for (const unsigned char letter : text) {
    if (is_dots || letter == '%' || letter == '/') {
      name += fmt::format("%{:02X}", letter);
    } else {
      name += static_cast<char>(letter);
    }
  }
  return name;
}

std::string repetition_path(const RepetitionId& id) {
  return fmt::format("{}/{}/{}", group_name(id.problem), id.tuner, id.number);
}

std::optional<std::string> final_values_path(const Experiment& experiment, const RepetitionId& id) {
  if (experiment.format == 1 || problem_of(experiment, id).own->targets == 0) return {};
  return "final_values/" + repetition_path(id);
}

hdf5::Shape run_values_shape(const Summary& summary, const CaseSet& cases) {
  return {static_cast<std::uint64_t>(summary.candidates),
          static_cast<std::uint64_t>(cases.runs_per_candidate())};
}

hdf5::Shape hitting_times_shape(const Summary& summary, const CaseSet& cases) {
  hdf5::Shape shape = run_values_shape(summary, cases);
  shape.push_back(cases.targets);
  return shape;
}

void write_overview(const hdf5::Group& file, const Overview& overview, const Target& target) {
  file.set_attribute("format", "cmatune");
  file.set_attribute("format_version", overview.format);
  file.set_attribute("version", overview.jobs.back().version);
  file.set_attribute("experiment", overview.experiment);

  std::vector<SummaryRecord> records;
  for (const Summary& summary : overview.summaries) {
    SummaryRecord& record = records.emplace_back(SummaryRecord{summary});
    record.answer = summary.answer.value_or(record.answer);
    record.validation = summary.validation.value_or(record.validation);
    record.test = summary.test.value_or(record.test);
  }
  const hdf5::Group summary = file.create("summary");
  summary_columns(ColumnWriter<SummaryRecord>{summary, records}, target.measure());
  write_configurations(summary.create("best"), target.schema(),
                       pointers_to(records, kBestConfiguration));

  write_pilot(file, overview.pilot);

  const hdf5::Group provenance = file.create("provenance");
  provenance.write("experiment", std::vector{overview.experiment});
  provenance.write("signature", std::vector{overview.signature});
  timing_columns(ColumnWriter<SummaryRecord>{provenance.create("repetitions"), records});
  write_jobs(provenance, overview.jobs);
}

Experiment read_experiment_in(const hdf5::Group& file, const std::filesystem::path& origin) {
  return parse_experiment(file.open("provenance").read<std::string>("experiment", {1}).front(),
                          origin, file.integer_attribute("format_version"));
}

Overview read_overview(const hdf5::Group& file, const Experiment& experiment) {
  const hdf5::Group provenance = file.open("provenance");
  Overview overview{experiment.text, provenance.read<std::string>("signature", {1}).front()};
  overview.format = experiment.format;
  overview.jobs = read_jobs(provenance);
  overview.pilot = read_pilot(file, overview.format == 1);

  const hdf5::Group table = file.open("summary");
  std::vector<SummaryRecord> records(length_of(table, "repetition"));
  summary_columns(ColumnReader<SummaryRecord>{table, records}, experiment.target->measure());
  timing_columns(ColumnReader<SummaryRecord>{provenance.open("repetitions"), records});
  read_configurations(table.open("best"), experiment.target->schema(),
                      pointers_to(records, kBestConfiguration));
  for (SummaryRecord& record : records) {
    Summary& summary = overview.summaries.emplace_back(std::move(record.summary));
    for (Comparison* part : {&record.validation, &record.test}) {
      if (!experiment.target->measure().has_costs) part->tuned_cost = part->default_cost = 0;
    }
    if (!std::isnan(record.answer.observed)) summary.answer = record.answer;
    if (!std::isnan(record.validation.tuned)) summary.validation = record.validation;
    if (!std::isnan(record.test.tuned)) summary.test = record.test;
  }
  if (file.has("confirmation")) {
    overview.confirmations =
        read_confirmations(file.open("confirmation"), overview.summaries, experiment);
  }
  return overview;
}

hdf5::Group group_in(const hdf5::Group& file, const std::string& name) {
  return file.has(name) ? file.open(name) : file.create(name);
}

void write_confirmation(const hdf5::Group& file, const Confirmation& confirmation,
                        const Experiment& experiment) {
  const hdf5::Group group =
      group_in(file, "confirmation").create(group_name(confirmation.winner.problem));
  group.write("tuner", std::vector{confirmation.winner.tuner});
  group.write("repetition", std::vector{confirmation.winner.number});
  write_validation(group, confirmation.scores, measure_of(experiment, confirmation.winner));
  if (!confirmation.scores.own.tuned.empty())
    group.write("solved", std::vector{confirmation.scores.own.solved});
}

void write_repetition(const hdf5::Group& group, const RepetitionData& data, const Schema& schema,
                      const Measure& measure) {
  const hdf5::Group candidates = group.create("candidates");
  candidate_columns(ColumnWriter<Row>{candidates, data.rows}, measure);
  write_configurations(candidates, schema, pointers_to(data.rows, kRowConfiguration));
  if (!data.distributions.empty()) {
    write_distributions(group.create("generations"), data.distributions);
  }
  if (!data.validation.own.tuned.empty())
    write_validation(group.create("validation"), data.validation, measure);
}

RepetitionData read_repetition(const hdf5::Group& group, const Summary& summary,
                               const Experiment& experiment) {
  const hdf5::Group candidates = group.open("candidates");
  const Measure measure = measure_of(experiment, summary.id);
  RepetitionData data{std::vector<Row>(length_of(candidates, measure.key))};
  if (std::ssize(data.rows) != summary.candidates) throw hdf5::Error("candidates are missing");
  candidate_columns(ColumnReader<Row>{candidates, data.rows}, measure);
  read_configurations(candidates, experiment.target->schema(),
                      pointers_to(data.rows, kRowConfiguration));
  if (group.has("generations")) data.distributions = read_distributions(group.open("generations"));
  if (summary.complete)
    data.validation =
        read_validation(group.open("validation"), problem_of(experiment, summary.id), measure);
  return data;
}

}  // namespace cmatune
