#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/statistics.hpp"
#include "cli/summary.hpp"
#include "space/schema.hpp"
#include "storage/advice.hpp"
#include "study/confirmation.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

using Json = nlohmann::ordered_json;

Json settings_json(const Target& target, const Configuration& configuration) {
  Json object = Json::object();
  for (const Parameter& parameter : target.schema().parameters) {
    if (!target.is_given(parameter, configuration)) continue;
    const Value value = parameter.get(configuration);
    Json& field = object[parameter.name];
    if (!value || parameter.kind == ParameterKind::choice) {
      const std::string text = format_value(parameter, value);
      field = text == "true" || text == "false" ? Json(text == "true") : Json(text);
    } else if (parameter.kind == ParameterKind::flag) {
      field = *value != 0;
    } else if (parameter.kind == ParameterKind::integer) {
      field = static_cast<int>(*value);
    } else {
      field = *value;
    }
  }
  return object;
}

/// JSON has no number for infinity.
Json cost_json(double cost) { return std::isinf(cost) ? Json("inf") : Json(cost); }

void add_comparison(Json& object, const Measure& measure, const std::string& prefix,
                    const std::optional<Comparison>& c) {
  object[prefix + "validated_" + measure.key] = c ? Json(c->tuned) : Json();
  object[prefix + "default_" + measure.key] = c ? Json(c->defaults) : Json();
  object[prefix + "gain"] = c ? Json(c->gain) : Json();
  object[prefix + "gain_low"] = c ? Json(c->gain_low) : Json();
  object[prefix + "gain_high"] = c ? Json(c->gain_high) : Json();
  if (measure.has_costs) {
    object[prefix + "validated_cost"] = c ? cost_json(c->tuned_cost) : Json();
    object[prefix + "default_cost"] = c ? cost_json(c->default_cost) : Json();
  } else {
    object[prefix + "solved"] = c ? Json(c->solved) : Json();
  }
}

Json repetition_json(const Experiment& experiment, const Summary& summary) {
  const Target& target = *experiment.target;
  const Measure measure = measure_of(experiment, summary.id);
  Json object;
  object["problem"] = summary.id.problem;
  object["measure"] = measure.key;
  object["tuner"] = summary.id.tuner;
  object["repetition"] = summary.id.number;
  object["complete"] = summary.complete;
  object["evaluations"] = summary.candidates;
  object["inner_runs"] = summary.inner_runs;
  object["best"] = summary.answer ? settings_json(target, summary.answer->configuration) : Json();
  if (const auto switches =
          summary.answer ? target.switches(summary.answer->configuration) : std::nullopt)
    object["switches"] = *switches;
  object["observed_" + measure.key] = summary.answer ? Json(summary.answer->observed) : Json();
  add_comparison(object, measure, "", summary.validation);
  if (summary.test) add_comparison(object, measure, "test_", summary.test);
  object["model_seconds"] = summary.model_seconds;
  object["scoring_seconds"] = summary.scoring_seconds;
  return object;
}

void add_scores(Json& object, const Target& target, const CaseSet& cases, const std::string& prefix,
                const FreshScores& scores) {
  const Measure measure = target.measure_of(cases);
  const auto mean_json = [](const std::vector<double>& values) {
    return values.empty() ? Json() : Json(mean(values));
  };
  object[prefix + "mean_" + measure.key] = mean_json(scores.tuned);
  if (measure.has_costs) {
    object[prefix + "mean_cost"] =
        scores.tuned_costs.empty() ? Json() : cost_json(mean(scores.tuned_costs));
    object[prefix + "default_mean_cost"] =
        scores.default_costs.empty() ? Json() : cost_json(mean(scores.default_costs));
  }
  for (const Contender rival : {Contender::defaults, Contender::automatic}) {
    if (rival == Contender::automatic && !target.automatic(cases)) continue;
    const auto& theirs = rival == Contender::defaults ? scores.defaults : scores.automatic;
    object[fmt::format("{}{}_mean_{}", prefix, name_of(rival), measure.key)] = mean_json(theirs);
    const Interval gain =
        theirs.empty() ? Interval{NAN, NAN, NAN} : difference_interval(scores.tuned, theirs);
    const std::string key = fmt::format("{}gain_over_{}", prefix, name_of(rival));
    object[key] = gain.mean;
    object[key + "_low"] = gain.low;
    object[key + "_high"] = gain.high;
  }
  object[prefix + "rival"] = scores.tuned.empty() ? Json() : Json(name_of(rival_in(scores)));
}

void add_evaluations(Json& object, const CaseSet& cases, const std::string& prefix,
                     const FreshScores& scores) {
  if (cases.targets == 0) return;
  const std::optional<EvaluationRatio> found = evaluations_over_rival(scores, cases);
  object[prefix + "evaluation_ratio"] = found ? Json(found->ratio) : Json();
  object[prefix + "shared_targets"] = found ? Json(found->share) : Json();
}

Json winner_json(Results& results, int problem) {
  const TuningProblem& entry = results.experiment().problems[problem];
  const auto summaries =
      repetitions_of(results.experiment(), problem, results.overview().summaries);
  const Summary& best = best_repetition(summaries);
  const Evidence evidence = best.answer ? evidence_in(results, best, summaries.size()) : Evidence{};
  const Target& target = *results.experiment().target;
  const Measure measure = target.measure_of(*entry.own);
  Json object;
  object["problem"] = entry.name;
  object["measure"] = measure.key;
  object["tuner"] = best.answer ? Json(best.id.tuner) : Json();
  object["repetition"] = best.answer ? Json(best.id.number) : Json();
  const Evidence fair = shows_gain(evidence) ? evidence : Evidence{};
  add_scores(object, target, *entry.own, "", fair.own);
  add_evaluations(object, *entry.own, "", fair.own);
  if (entry.held_out) {
    add_scores(object, target, *entry.held_out, "test_", fair.held_out);
    add_evaluations(object, *entry.held_out, "test_", fair.held_out);
  }
  for (const FreshScores* scores : {&fair.own, &fair.held_out}) {
    for (const FreshDimensionScores& part : scores->by_dimension) {
      Json row{{"dimension", part.dimension}, {"held_out", scores == &fair.held_out}};
      add_scores(row, target, *entry.own, "", within(*scores, {&part.dimension, 1}));
      object["by_dimension"].push_back(std::move(row));
    }
  }
  object["verdict"] = shows_gain(evidence) ? Json(verdict(evidence)) : Json();
  const Advice advice = advice_from(evidence, target);
  object["use"] = best.answer ? Json(name_of(advice.choice)) : Json();
  if (best.answer && !advice.note.empty()) object["note"] = advice.note;
  if (const auto switches = target.switches(advice.configuration)) object["switches"] = *switches;
  return object;
}

}  // namespace

std::string summary_json(Results& results) {
  Json document;
  document["complete"] = results.complete();
  document["running"] = results.running();
  document["progress"] = results.progress();
  Json& list = document["results"];
  for (const Summary& summary : results.overview().summaries) {
    list.push_back(repetition_json(results.experiment(), summary));
  }
  for (int p = 0; p < std::ssize(results.experiment().problems); ++p) {
    document["winners"].push_back(winner_json(results, p));
  }
  return document.dump(2) + '\n';
}

}  // namespace cmatune
