#include "analysis/report/tuner_ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/wording.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace cmatune {
namespace {

/// The winner was picked after the fact, so any tuner might have led any other (Bonferroni).
double significance_level(std::size_t tuners) { return 0.05 / (tuners * (tuners - 1)); }

struct Lead {
  std::string over;
  double p = 1;
};

/// As in "smac and tpe (p-values 0.004 to 0.016)". They are sorted, and there is one at least.
std::string rivals_text(std::span<const Lead> leads) {
  std::string names = leads.front().over;
  for (const Lead& lead : leads.subspan(1))
    names += (&lead == &leads.back() ? " and " : ", ") + lead.over;
  const std::string least = p_value_text(leads.front().p);
  const std::string most = p_value_text(leads.back().p);
  if (least == most) return fmt::format("{} (p-value {})", names, least);
  return fmt::format("{} (p-values {} to {})", names, least, most);
}

std::string leads_text(std::vector<Lead> leads) {
  std::ranges::stable_sort(leads, {}, &Lead::p);
  const auto unclear =
      std::ranges::lower_bound(leads, significance_level(leads.size() + 1), {}, &Lead::p);
  std::string text;
  if (unclear != leads.begin())
    text += fmt::format(" It is clearly ahead of {}.", rivals_text({leads.begin(), unclear}));
  if (unclear != leads.end())
    text += fmt::format(" Its lead over {} may be chance.", rivals_text({unclear, leads.end()}));
  return text;
}

std::string level_text(std::size_t tuners) {
  return fmt::format(
      "A lead counts as clear if its p-value is below {:.2g}, which is 0.05 shared among all "
      "comparisons of {} tuners.",
      significance_level(tuners), tuners);
}

/// By its mean; null unless two tuners have scores.
const TunerFindings* best_tuner(const ProblemFindings& problem, CaseKind kind) {
  const auto tuners = validated_tuners(problem, kind);
  if (tuners.size() < 2) return nullptr;
  return *std::ranges::max_element(
      tuners, {}, [&](const TunerFindings* one) { return mean(one->on(kind).tuned); });
}

double lead_p_value(const TunerFindings& best, const TunerFindings& other, CaseKind kind) {
  return mann_whitney_greater(best.on(kind).tuned, other.on(kind).tuned);
}

std::string winner_text(const ProblemFindings& problem, CaseKind kind) {
  const TunerFindings* const best = best_tuner(problem, kind);
  if (best == nullptr) return "";
  std::vector<Lead> leads;
  bool is_tie = true;
  for (const TunerFindings* other : validated_tuners(problem, kind)) {
    if (other == best) continue;
    leads.push_back({other->name, lead_p_value(*best, *other, kind)});
    is_tie &= mean(other->on(kind).tuned) == mean(best->on(kind).tuned);
  }
  const char* const where = kind == CaseKind::tuning ? "On fresh runs" : "On held-out cases";
  if (is_tie) return fmt::format("{}, the tuners are level.", where);
  return fmt::format("{}, {} {}{}.{}", where, best->name,
                     problem.single ? "found the best settings" : "did best",
                     problem.is_complete() ? "" : " so far", leads_text(leads));
}

PageTable::Row tuner_row(const TunerFindings& tuner, const TunerFindings* best, CaseKind kind) {
  std::vector<double> observed;
  for (const Summary* one : tuner.summaries) {
    if (one->complete && one->answer) observed.push_back(one->answer->observed);
  }
  PageTable::Row row{{tuner.name}, {fmt::format("{}/{}", observed.size(), tuner.summaries.size())}};
  const TunerScores& scores = tuner.on(kind);
  if (scores.tuned.empty()) return row;
  const auto [tuned, rival, gain] = printed_gain(scores.tuned, scores.defaults);
  row.push_back({kind == CaseKind::tuning ? fmt::format("{:.4f}", mean(observed)) : ""});
  row.push_back({fmt::format("{:.4f}", tuned), kind == CaseKind::tuning});
  row.push_back({fmt::format("{:.4f}", rival)});
  row.push_back({fmt::format("{:+.4f}", gain.mean)});
  row.push_back({interval_text(gain)});
  if (best != nullptr) {
    row.push_back({&tuner == best ? "best" : p_value_text(lead_p_value(*best, tuner, kind))});
  }
  return row;
}

bool is_validated(const ProblemFindings& problem) {
  return !validated_tuners(problem, CaseKind::tuning).empty();
}

void add_tuner_table(Page& page, const ProblemFindings& problem) {
  PageTable table{{{"Tuner", true},
                   {"Repetitions"},
                   {"Observed"},
                   {"Validated"},
                   {"Default"},
                   {"Gain"},
                   {"95% interval"}}};
  if (problem.tuners.size() > 1) table.columns.push_back({"P-value"});
  page.heading(problem.entry->name);
  if (!is_validated(problem)) return page.paragraph("No repetition is complete yet.");
  for (const CaseKind kind : {CaseKind::tuning, CaseKind::held_out}) {
    if (kind == CaseKind::held_out && validated_tuners(problem, kind).empty()) continue;
    if (const std::string winner = winner_text(problem, kind); !winner.empty())
      page.paragraph(winner);
    table.groups.push_back({fmt::format("{} on {} cases", capitalised(problem.measure.name),
                                        kind == CaseKind::tuning ? "the tuning" : "held-out")});
    const TunerFindings* const best = best_tuner(problem, kind);
    for (const TunerFindings& tuner : problem.tuners) table.add_row(tuner_row(tuner, best, kind));
  }
  page.add(table);
}

/// The chance of so many wins or more, with a fair coin.
double sign_test(int wins, int losses) {
  const int n = wins + losses;
  double term = std::ldexp(1.0, -n);
  double p = 0;
  for (int k = n; k >= wins; --k) {
    p += term;
    term *= k / (n - k + 1.0);
  }
  return std::min(p, 1.0);
}

/// [problem][tuner]: mean scores, where all tuners have them.
using ScoreTable = std::vector<std::vector<double>>;

ScoreTable mean_scores(Findings problems, CaseKind kind) {
  ScoreTable scores;
  for (const ProblemFindings& problem : problems) {
    if (validated_tuners(problem, kind).size() < problem.tuners.size()) continue;
    std::vector<double>& row = scores.emplace_back();
    for (const TunerFindings& tuner : problem.tuners) row.push_back(mean(tuner.on(kind).tuned));
  }
  return scores;
}

/// From 1, the best. Equal scores share their ranks.
std::vector<double> mean_ranks(const ScoreTable& scores) {
  std::vector<double> ranks(scores[0].size());
  for (const std::vector<double>& row : scores) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      ranks[i] += std::ranges::count_if(row, [&](double other) { return other > row[i]; }) +
                  (std::ranges::count(row, row[i]) + 1) / 2.0;
    }
  }
  for (double& rank : ranks) rank /= scores.size();
  return ranks;
}

}  // namespace

void add_tuner_tables(Page& page, Findings problems) {
  if (std::ranges::none_of(problems, is_validated))
    return page.paragraph("No repetition is complete yet.");
  for (const ProblemFindings& problem : problems) add_tuner_table(page, problem);
  std::string text = fmt::format(
      "These are means, and the interval is Welch's, over {}.",
      problems[0].single ? "the validations of one repetition" : "the complete repetitions");
  if (const std::size_t tuners = problems[0].tuners.size(); tuners > 1) {
    text += fmt::format(
        " The p-value is that of the best tuner against this one, by the one-sided Mann–Whitney U "
        "test. {}{}",
        level_text(tuners),
        problems[0].single ? " One repetition says nothing of how a tuner would do next time."
                           : "");
  }
  page.aside(text);
}

void add_overall_ranking(Page& page, Findings problems) {
  const std::vector<TunerFindings>& tuners = problems[0].tuners;
  if (tuners.size() < 2) return;
  PageTable table{
      {{"Tuner", true}, {"Mean rank"}, {"Behind the best on"}, {"Ahead of it on"}, {"P-value"}}};
  for (const CaseKind kind : {CaseKind::tuning, CaseKind::held_out}) {
    const ScoreTable scores = mean_scores(problems, kind);
    if (scores.size() < 2) continue;
    const std::vector<double> ranks = mean_ranks(scores);
    const std::size_t best = std::ranges::min_element(ranks) - ranks.begin();
    const std::string where = fmt::format(
        "{} of {}", kind == CaseKind::tuning ? "On fresh runs" : "On the held-out cases",
        counted(std::ssize(scores), "problem"));
    table.groups.push_back({where});
    std::vector<Lead> leads;
    for (std::size_t i = 0; i < tuners.size(); ++i) {
      PageTable::Row row{{tuners[i].name}, {fmt::format("{:.2f}", ranks[i]), i == best}};
      if (i != best) {
        const int wins = std::ranges::count_if(scores, [&](auto& of) { return of[best] > of[i]; });
        const int losses =
            std::ranges::count_if(scores, [&](auto& of) { return of[best] < of[i]; });
        leads.push_back({tuners[i].name, sign_test(wins, losses)});
        row.insert(
            row.end(),
            {{std::to_string(wins)}, {std::to_string(losses)}, {p_value_text(leads.back().p)}});
      }
      table.add_row(std::move(row));
    }
    page.paragraph(
        ranks[best] == std::ranges::max(ranks)
            ? where + ", the tuners are level."
            : fmt::format("{}, {} ranks best.{}", where, tuners[best].name, leads_text(leads)));
  }
  if (table.groups.empty()) return;
  page.add(table);
  page.aside(
      "On each problem, the tuners are ranked by their mean validated score. The p-value is that "
      "of the one-sided sign test over the problems. " +
      level_text(tuners.size()));
}

}  // namespace cmatune
