// What a problem's tuned settings are worth, and which settings to use.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/statistics.hpp"
#include "study/records.hpp"
#include "study/validation.hpp"
#include "target/ecdf.hpp"

namespace cmatune {

/// The least biased scores that there are of some tuned settings. What was not measured is empty.
struct Evidence : Validation {
  Configuration configuration;
  /// Whether these very scores chose the settings among others, so that they show no true gain.
  bool flattered = false;
  /// The problem's `Target::automatic`.
  std::optional<Configuration> automatic = {};
  /// Whether tuning began with those, so that they stand until something beats them.
  bool began_at_automatic = false;
};

/// Of a repetition that has an answer. `validation` is its own, and is needed unless
/// `confirmation` is that of a contest. `was_chosen` tells whether it won against others.
Evidence evidence_of(const Experiment& experiment, const Summary& summary,
                     const Validation& validation, const Confirmation* confirmation,
                     bool was_chosen);

/// Whether it has scores from which a gain may be stated.
inline bool shows_gain(const Evidence& evidence) {
  return !evidence.own.tuned.empty() && !evidence.flattered;
}

/// Those in which it has scores of their own, on either kind of cases; rising.
std::vector<int> dimensions_of(const Validation& evidence);

/// The one of `dimensions` whose ratio to `wanted` is closest to 1. There must be one.
int nearest_dimension(std::span<const int> dimensions, int wanted);

/// The untuned settings that scored higher on `FreshScores` or a part of them: `auto` or the
/// defaults. Gains are stated against these.
Contender rival_in(const auto& scores) {
  return !scores.automatic.empty() && mean(scores.automatic) >= mean(scores.defaults)
             ? Contender::automatic
             : Contender::defaults;
}

const std::vector<double>& rival_scores(const auto& scores) {
  return scores_of(scores, rival_in(scores));
}

/// The tuned settings' evaluations over the rival's.
inline std::optional<EvaluationRatio> evaluations_over_rival(const FreshScores& scores,
                                                             const CaseSet& cases) {
  return evaluation_ratio(cases, scores.ecdfs.tuned, scores_of(scores.ecdfs, rival_in(scores)));
}

/// One sentence on whether tuning beat the rival, for evidence that `shows_gain`.
std::string verdict(const Evidence& evidence);

/// Settings that are not worse than no tuning, as far as is known.
struct Advice {
  Configuration configuration;
  /// Whose those are: the tuned ones, unless they lost.
  Contender choice = Contender::tuned;
  /// Who beat the tuned settings by more than noise, on the problem's own or its held-out cases;
  /// or by any margin on its own, if tuning began with them.
  std::optional<Contender> lost_to;
  /// A sentence for the user. Empty if the tuned settings were measured and did best.
  std::string note;
  /// The tuned settings, whether they lost or not.
  Configuration tuned = {};
};

/// A loss in one dimension is only noted, unless that is the nearest to the `dimension` of use.
Advice advice_from(const Evidence& evidence, const Target& target,
                   std::optional<int> dimension = {});

}  // namespace cmatune
