#include "study/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/statistics.hpp"
#include "study/confirmation.hpp"
#include "study/plan.hpp"

namespace cmatune {
namespace {

enum class Standing { unknown, behind, level, ahead };

Standing standing(std::span<const double> tuned, std::span<const double> rival) {
  if (tuned.empty() || rival.empty()) return Standing::unknown;
  const Interval gain = difference_interval(tuned, rival);
  if (std::isnan(gain.low)) return Standing::unknown;
  // Coarse scores agree in pairs by chance too often for that to show that they never vary.
  if (tuned.size() == 2 && gain.low == gain.high && gain.mean != 0) return Standing::unknown;
  if (gain.low > 0) return Standing::ahead;
  return gain.high < 0 ? Standing::behind : Standing::level;
}

/// A rival that scored higher than the tuned settings on one kind of cases.
struct Deficit {
  Contender rival;
  bool is_beyond_noise;
  std::string text;
};

/// One that is beyond noise if there is any. `where` follows the kind of cases in its text.
std::optional<Deficit> clearest_deficit(const Validation& evidence, std::string_view measure,
                                        std::string_view where = "") {
  std::optional<Deficit> found;
  for (const Contender rival : {Contender::automatic, Contender::defaults}) {
    for (const CaseKind kind : {CaseKind::tuning, CaseKind::held_out}) {
      const std::vector<double>& tuned = scores_of(evidence, Contender::tuned, kind);
      const std::vector<double>& theirs = scores_of(evidence, rival, kind);
      if (theirs.empty() || mean(theirs) <= mean(tuned)) continue;
      const bool is_beyond_noise = standing(tuned, theirs) == Standing::behind;
      if (found && (found->is_beyond_noise || !is_beyond_noise)) continue;
      found = {rival, is_beyond_noise,
               fmt::format("the {} settings on {}{} ({} {:.4f} against {:.4f})", name_of(rival),
                           kind == CaseKind::tuning ? "fresh runs" : "held-out cases", where,
                           measure, mean(tuned), mean(theirs))};
    }
  }
  return found;
}

bool defaults_beat_auto(const Validation& evidence) {
  const auto beat = [](const FreshScores& scores) {
    return scores.tuned.empty() ||
           (!scores.automatic.empty() && mean(scores.defaults) > mean(scores.automatic));
  };
  return beat(evidence.own) && beat(evidence.held_out);
}

/// The better of the untuned settings, for tuned ones that lost.
Advice fall_back(const Validation& evidence, const std::optional<Configuration>& automatic,
                 const Deficit& deficit) {
  const bool defaults = !automatic || defaults_beat_auto(evidence);
  return {defaults ? Configuration{} : *automatic,
          defaults ? Contender::defaults : Contender::automatic, deficit.rival,
          fmt::format("The tuned settings lost to {}.", deficit.text)};
}

std::optional<Advice> loss_in(const Evidence& evidence, const Target& target, int dimension) {
  const Validation there{within(evidence.own, {&dimension, 1}),
                         within(evidence.held_out, {&dimension, 1})};
  const std::optional<Deficit> deficit =
      clearest_deficit(there, target.measure().name, fmt::format(" in dimension {}", dimension));
  if (!deficit || !deficit->is_beyond_noise) return {};
  return fall_back(there, evidence.automatic, *deficit);
}

/// A loss in other dimensions says nothing against the settings where they were tuned.
Validation in_tuned_dimensions(const Evidence& evidence) {
  if (evidence.own.by_dimension.empty()) return evidence;
  return {evidence.own, within(evidence.held_out, dimensions_of({evidence.own}))};
}

Standing standing_in(const auto& scores) { return standing(scores.tuned, rival_scores(scores)); }

}  // namespace

Evidence evidence_of(const Experiment& experiment, const Summary& summary,
                     const Validation& validation, const Confirmation* confirmation,
                     bool was_chosen) {
  const bool is_confirmed = confirmation != nullptr && !confirmation->scores.own.tuned.empty();
  Evidence evidence{is_confirmed ? confirmation->scores : validation, tuned_configuration(summary),
                    was_chosen && !is_confirmed && summary.validation};
  const CaseSet& cases = *problem_of(experiment, summary.id).own;
  evidence.automatic = experiment.target->automatic(cases);
  const std::vector<Configuration> first = tuner_spec(experiment, summary.id).space.first;
  evidence.began_at_automatic = !first.empty() && first.front() == evidence.automatic;
  if (confirmation == nullptr) return evidence;
  for (const auto kind : {&Validation::own, &Validation::held_out}) {
    const FreshScores& confirmed = confirmation->scores.*kind;
    (evidence.*kind).automatic = confirmed.automatic;
    (evidence.*kind).ecdfs.automatic = confirmed.ecdfs.automatic;
    for (const FreshDimensionScores& part : confirmed.by_dimension)
      scores_in(evidence.*kind, part.dimension).automatic = part.automatic;
  }
  return evidence;
}

std::vector<int> dimensions_of(const Validation& evidence) {
  std::set<int> dimensions;
  for (const FreshScores* scores : {&evidence.own, &evidence.held_out}) {
    for (const FreshDimensionScores& part : scores->by_dimension) dimensions.insert(part.dimension);
  }
  return {dimensions.begin(), dimensions.end()};
}

int nearest_dimension(std::span<const int> dimensions, int wanted) {
  return std::ranges::min(
      dimensions, {}, [&](int one) { return 1.0 * std::max(one, wanted) / std::min(one, wanted); });
}

// One verdict for both kinds of cases, since two would give chance two tries.
std::string verdict(const Evidence& evidence) {
  if (evidence.configuration == evidence.automatic)
    return "Tuning did not help: nothing beat the auto settings.";
  const Standing own = standing_in(evidence.own);
  if (own == Standing::unknown) return "Too few validations to tell whether tuning helped.";
  if (own == Standing::behind) {
    return fmt::format("Tuning did not help: the {} settings are better.",
                       name_of(rival_in(evidence.own)));
  }
  if (own == Standing::level) return "Tuning did not help: the gain cannot be told from noise.";
  const Standing held_out = standing_in(evidence.held_out);
  if (held_out == Standing::behind) {
    return fmt::format("Tuning did not help on held-out cases: there the {} settings are better.",
                       name_of(rival_in(evidence.held_out)));
  }
  for (const FreshScores* scores : {&evidence.own, &evidence.held_out}) {
    for (const FreshDimensionScores& part : scores->by_dimension) {
      if (standing_in(part) != Standing::behind) continue;
      return fmt::format(
          "Tuning did not help in every dimension: in some, the {} settings are better.",
          name_of(rival_in(part)));
    }
  }
  return evidence.held_out.tuned.empty() || held_out == Standing::ahead
             ? "Tuning helped."
             : "Tuning gained on its own cases; on held-out ones the gain cannot be told from "
               "noise.";
}

Advice advice_from(const Evidence& evidence, const Target& target, std::optional<int> dimension) {
  Advice advice{evidence.configuration};
  if (evidence.own.tuned.empty()) {
    advice.note = "The tuned settings are the best so far, and are not validated yet.";
    return advice;
  }
  // Flattered scores that lose would lose all the more without their luck.
  const Validation at_home = in_tuned_dimensions(evidence);
  const std::optional<Deficit> deficit = clearest_deficit(at_home, target.measure().name);
  if (evidence.configuration == evidence.automatic &&
      rival_in(evidence.own) == Contender::automatic)
    return {evidence.configuration, Contender::automatic};
  if (deficit && deficit->is_beyond_noise) return fall_back(at_home, evidence.automatic, *deficit);
  if (evidence.began_at_automatic && rival_in(evidence.own) == Contender::automatic &&
      mean(evidence.own.automatic) > mean(evidence.own.tuned)) {
    return {*evidence.automatic, Contender::automatic, Contender::automatic,
            fmt::format("The tuned settings did not beat {}.", deficit.value().text)};
  }
  if (deficit) {
    advice.note =
        fmt::format("The tuned settings scored below {}, which may be noise.", deficit->text);
  } else if (evidence.own.automatic.empty() && evidence.automatic) {
    advice.note = "The tuned settings have not been compared with the auto settings.";
  }
  const std::vector<int> measured = dimensions_of(evidence);
  if (dimension && !measured.empty())
    return loss_in(evidence, target, nearest_dimension(measured, *dimension)).value_or(advice);
  for (const int one : measured) {
    if (const std::optional<Advice> loss = loss_in(evidence, target, one))
      advice.note += (advice.note.empty() ? "" : " ") + loss->note;
  }
  return advice;
}

}  // namespace cmatune
