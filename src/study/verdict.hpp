// What a problem's tuned settings are worth, and which settings to use.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "problems/problem.hpp"
#include "study/records.hpp"

namespace cmatune {

/// The least biased scores that there are of some tuned settings. What was not measured is empty.
struct Evidence {
  Settings settings;
  FreshScores own;
  FreshScores held_out;
  double solved = 0;
  /// Whether these very scores chose the settings among others, so that they show no true gain.
  bool flattered = false;
};

/// Of a repetition that has an answer. `validation` is as in `RepetitionData`, and is needed unless
/// `confirmation` is that of a contest. `was_chosen` tells whether it won against others.
Evidence evidence_of(const Summary& summary, std::span<const double> validation,
                     const Confirmation* confirmation, bool was_chosen);

/// Whether it has scores from which a gain may be stated.
inline bool shows_gain(const Evidence& evidence) {
  return !evidence.own.tuned.empty() && !evidence.flattered;
}

/// One sentence on whether tuning beat the default settings, for evidence that `shows_gain`.
std::string_view verdict(const Evidence& evidence);

enum class Contender { tuned, defaults, automatic };

/// "tuned", "default" or "auto".
std::string_view name_of(Contender contender);

/// Settings that are not worse than no tuning, as far as is known.
struct Advice {
  Settings settings;
  /// Whose those are: the tuned ones, unless they lost.
  Contender choice = Contender::tuned;
  /// Who beat the tuned settings by more than noise, on the problem's own or its held-out cases.
  std::optional<Contender> lost_to;
  /// A sentence for the user. Empty if the tuned settings were measured and did best.
  std::string note;
  /// The tuned settings, whether they lost or not.
  Settings tuned = {};
};

Advice advice_from(const Evidence& evidence);

}  // namespace cmatune
