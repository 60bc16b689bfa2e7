// What the terminal and the report say alike about tuned settings.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/statistics.hpp"
#include "space/schema.hpp"
#include "space/space.hpp"
#include "study/verdict.hpp"

namespace cmatune {

/// To the four decimals that are printed. Differences of printed scores are taken after this, so
/// that they add up to the last digit.
double as_printed(double score);
double printed_difference(double a, double b);

/// The means of two samples of scores as printed, and their difference with Welch's interval.
struct PrintedGain {
  double tuned = 0;
  double rival = 0;
  Interval gain;
};

PrintedGain printed_gain(std::span<const double> tuned, std::span<const double> rival);

/// Over the rival, on `FreshScores` or a part of them.
PrintedGain printed_gain(const auto& scores) {
  return printed_gain(scores.tuned, rival_scores(scores));
}

/// As in "The tuned settings hit the same targets as auto in 0.40 times the evaluations", and how
/// many targets those are. Empty if that is not known.
std::string evaluations_text(const FreshScores& scores, const CaseSet& cases);

/// As in "+0.0100 to +0.0300"; empty if it has no ends.
std::string interval_text(const Interval& gain);

/// Why no gain is stated from flattered evidence.
constexpr std::string_view kUnconfirmed =
    "The best of several validations is partly luck, and no fresh runs have confirmed it.";

/// Sentences on settings that lost or may have, and on targets that hide gains. Often empty.
std::vector<std::string> remarks_on(const Evidence& evidence, const Target& target,
                                    const CaseSet& cases);

/// Those that were tuned and have an effect, and any others that are not at their default.
std::vector<const Parameter*> parameters_to_show(const Space& space,
                                                 const Configuration& configuration);

/// With so many digits at most.
std::string short_value(const Parameter& parameter, Value value, int digits = 4);

/// As in "12.5", with digits enough to tell close costs apart.
std::string cost_text(std::span<const double> costs);

std::string p_value_text(double p);

}  // namespace cmatune
