#include "study/verdict.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/statistics.hpp"
#include "study/confirmation.hpp"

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

/// One that is beyond noise if there is any.
std::optional<Deficit> clearest_deficit(const Evidence& evidence, std::string_view measure) {
  std::optional<Deficit> found;
  for (const Contender rival : {Contender::automatic, Contender::defaults}) {
    for (const CaseKind kind : {CaseKind::tuning, CaseKind::held_out}) {
      const std::vector<double>& tuned = scores_of(evidence, Contender::tuned, kind);
      const std::vector<double>& theirs = scores_of(evidence, rival, kind);
      if (theirs.empty() || mean(theirs) <= mean(tuned)) continue;
      const bool is_beyond_noise = standing(tuned, theirs) == Standing::behind;
      if (found && (found->is_beyond_noise || !is_beyond_noise)) continue;
      found = {rival, is_beyond_noise,
               fmt::format("the {} settings on {} ({} {:.4f} against {:.4f})", name_of(rival),
                           kind == CaseKind::tuning ? "fresh runs" : "held-out cases", measure,
                           mean(tuned), mean(theirs))};
    }
  }
  return found;
}

bool defaults_beat_auto(const Evidence& evidence) {
  const auto beat = [](const FreshScores& scores) {
    return !scores.automatic.empty() && mean(scores.defaults) > mean(scores.automatic);
  };
  return beat(evidence.own) && (evidence.held_out.tuned.empty() || beat(evidence.held_out));
}

}  // namespace

Evidence evidence_of(const Summary& summary, const Validation& validation,
                     const Confirmation* confirmation, bool was_chosen) {
  const bool is_confirmed = confirmation != nullptr && !confirmation->scores.own.tuned.empty();
  Evidence evidence{is_confirmed ? confirmation->scores : validation, tuned_configuration(summary),
                    was_chosen && !is_confirmed && summary.validation};
  if (confirmation == nullptr) return evidence;
  evidence.own.automatic = confirmation->scores.own.automatic;
  evidence.held_out.automatic = confirmation->scores.held_out.automatic;
  return evidence;
}

// One verdict for both kinds of cases, since two would give chance two tries.
std::string_view verdict(const Evidence& evidence) {
  const Standing own = standing(evidence.own.tuned, evidence.own.defaults);
  if (own == Standing::unknown) return "Too few validations to tell whether tuning helped.";
  if (own == Standing::behind) return "Tuning did not help: the default settings are better.";
  if (own == Standing::level) return "Tuning did not help: the gain cannot be told from noise.";
  const Standing held_out = standing(evidence.held_out.tuned, evidence.held_out.defaults);
  if (evidence.held_out.tuned.empty() || held_out == Standing::ahead) return "Tuning helped.";
  return held_out == Standing::behind
             ? "Tuning did not help on held-out cases: there the default settings are better."
             : "Tuning gained on its own cases; on held-out ones the gain cannot be told from "
               "noise.";
}

Advice advice_from(const Evidence& evidence, const Target& target) {
  Advice advice{evidence.configuration};
  if (evidence.own.tuned.empty()) {
    advice.note = "The tuned settings are the best so far, and are not validated yet.";
    return advice;
  }
  // Flattered scores that lose would lose all the more without their luck.
  const std::optional<Deficit> deficit = clearest_deficit(evidence, target.measure().name);
  if (deficit && deficit->is_beyond_noise) {
    const std::optional<Configuration> automatic = target.automatic();
    const bool defaults = !automatic || defaults_beat_auto(evidence);
    return {defaults ? Configuration{} : *automatic,
            defaults ? Contender::defaults : Contender::automatic, deficit->rival,
            fmt::format("The tuned settings lost to {}.", deficit->text)};
  }
  if (deficit) {
    advice.note =
        fmt::format("The tuned settings scored below {}, which may be noise.", deficit->text);
  } else if (evidence.own.automatic.empty() && target.automatic()) {
    advice.note = "The tuned settings have not been compared with the auto settings.";
  }
  return advice;
}

}  // namespace cmatune
