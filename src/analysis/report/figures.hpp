// The figures of a report. Most have one panel per problem, and are left out if no problem has
// anything to show yet.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/plot/figure.hpp"
#include "analysis/plot/pens.hpp"
#include "analysis/report/findings.hpp"

namespace cmatune {

using Findings = std::span<const ProblemFindings>;

/// The best and the mean observed score over the runs spent.
std::vector<plot::Figure> progress_figures(Findings problems);
/// Box plots, p-values, observed against validated score, and time.
std::vector<plot::Figure> comparison_figures(Findings problems);
/// Gains by dimension, ECDFs, the ablation path and the importance of parameters.
std::vector<plot::Figure> settings_figures(Findings problems);
/// One panel per tuned parameter.
plot::Figure movement_figure(const Experiment& experiment, const Movement& movement);

// What the files of figures share.

/// Adds the figure to the list, with the panels that `panel_of` gives, unless there are none.
void add_figure(std::vector<plot::Figure>& figures, plot::Figure figure, Findings problems,
                const std::function<std::optional<plot::Panel>(const ProblemFindings&)>& panel_of,
                std::span<const plot::LegendEntry> legend = {});

constexpr plot::Pen kOwnCasesPen{.colour = plot::kDarkBlue, .marker = plot::Marker::circle};
constexpr plot::Pen kHeldOutPen{.colour = "#d55e00", .marker = plot::Marker::diamond};

/// Tuners differ in colour, dashes and marker alike, so any one of those tells them apart.
plot::Pen tuner_pen(const TunerFindings& tuner);
std::vector<plot::LegendEntry> tuner_legend(Findings problems, plot::LegendEntry::Sample sample);

/// Those that have scores on such cases.
std::vector<const TunerFindings*> validated_tuners(const ProblemFindings& problem, CaseKind kind);

/// The name of the problems' measure, or "score" if they differ in it.
std::string common_measure(Findings problems);

/// The median score of the default settings over all validations, if there are any yet.
std::optional<double> default_score(const ProblemFindings& problem);

}  // namespace cmatune
