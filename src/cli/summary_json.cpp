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

Json settings_json(const Schema& schema, const Configuration& configuration) {
  Json object;
  for (const Parameter& parameter : schema.parameters) {
    const Value value = parameter.get(configuration);
    Json& field = object[parameter.name];
    if (!value || parameter.kind == ParameterKind::choice) {
      field = format_value(parameter, value);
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

void add_comparison(Json& object, const std::string& prefix, const std::optional<Comparison>& c) {
  object[prefix + "validated_auc"] = c ? Json(c->tuned) : Json();
  object[prefix + "default_auc"] = c ? Json(c->defaults) : Json();
  object[prefix + "gain"] = c ? Json(c->gain) : Json();
  object[prefix + "gain_low"] = c ? Json(c->gain_low) : Json();
  object[prefix + "gain_high"] = c ? Json(c->gain_high) : Json();
  object[prefix + "solved"] = c ? Json(c->solved) : Json();
}

Json repetition_json(const Schema& schema, const Summary& summary) {
  Json object;
  object["problem"] = summary.id.problem;
  object["tuner"] = summary.id.tuner;
  object["repetition"] = summary.id.number;
  object["complete"] = summary.complete;
  object["evaluations"] = summary.candidates;
  object["inner_runs"] = summary.inner_runs;
  object["best"] = summary.answer ? settings_json(schema, summary.answer->configuration) : Json();
  object["observed_auc"] = summary.answer ? Json(summary.answer->observed) : Json();
  add_comparison(object, "", summary.validation);
  if (summary.test) add_comparison(object, "test_", summary.test);
  object["model_seconds"] = summary.model_seconds;
  object["scoring_seconds"] = summary.scoring_seconds;
  return object;
}

void add_scores(Json& object, const std::string& prefix, const FreshScores& scores) {
  const auto mean_json = [](const std::vector<double>& aucs) {
    return aucs.empty() ? Json() : Json(mean(aucs));
  };
  object[prefix + "mean_auc"] = mean_json(scores.tuned);
  for (const Contender rival : {Contender::defaults, Contender::automatic}) {
    const auto& theirs = rival == Contender::defaults ? scores.defaults : scores.automatic;
    object[fmt::format("{}{}_mean_auc", prefix, name_of(rival))] = mean_json(theirs);
    const Interval gain =
        theirs.empty() ? Interval{NAN, NAN, NAN} : difference_interval(scores.tuned, theirs);
    const std::string key = fmt::format("{}gain_over_{}", prefix, name_of(rival));
    object[key] = gain.mean;
    object[key + "_low"] = gain.low;
    object[key + "_high"] = gain.high;
  }
}

Json winner_json(Results& results, int problem) {
  const TuningProblem& entry = results.experiment().problems[problem];
  const auto summaries =
      repetitions_of(results.experiment(), problem, results.overview().summaries);
  const Summary& best = best_repetition(summaries);
  const Evidence evidence = best.answer ? evidence_in(results, best, summaries.size()) : Evidence{};
  Json object;
  object["problem"] = entry.name;
  object["tuner"] = best.answer ? Json(best.id.tuner) : Json();
  object["repetition"] = best.answer ? Json(best.id.number) : Json();
  const Evidence fair = shows_gain(evidence) ? evidence : Evidence{};
  add_scores(object, "", fair.own);
  if (entry.held_out) add_scores(object, "test_", fair.held_out);
  object["verdict"] = shows_gain(evidence) ? Json(verdict(evidence)) : Json();
  object["use"] = best.answer
                      ? Json(name_of(advice_from(evidence, *results.experiment().target).choice))
                      : Json();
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
    list.push_back(repetition_json(results.experiment().target->schema(), summary));
  }
  for (int p = 0; p < std::ssize(results.experiment().problems); ++p) {
    document["winners"].push_back(winner_json(results, p));
  }
  return document.dump(2) + '\n';
}

}  // namespace cmatune
