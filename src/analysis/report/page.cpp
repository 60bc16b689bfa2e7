#include "analysis/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/report/style.hpp"
#include "analysis/report/tables.hpp"

namespace cmatune {
namespace {

/// A link that holds the file saves it without any script.
std::string data_address(std::string_view svg) {
  std::string address = "data:image/svg+xml;charset=utf-8,";
  for (const char letter : svg) {
    if (std::string_view("%#&\"\n").find(letter) == std::string_view::npos) {
      address += letter;
    } else {
      address += fmt::format("%{:02X}", static_cast<int>(letter));
    }
  }
  return address;
}

/// Collects the sections of the page, and their figures.
class Sections {
 public:
  void begin(std::string_view id, std::string_view title) {
    links += fmt::format("<a href='#{}'>{}</a>", id, title);
    html += fmt::format("<h2 id='{}'>{}</h2>\n", id, title);
  }

  void add(std::vector<Figure> some) {
    constexpr double kHalfPage = 480;
    html += "<div class='figures'>\n";
    for (Figure& figure : some) {
      html += fmt::format(
          "<figure id='{0}'{1}><figcaption><header><h3>{2}</h3><a download='{0}.svg' "
          "href=\"{3}\">Save as SVG</a></header><p>{4}</p></figcaption>\n{5}</figure>\n",
          figure.name, figure.drawing.width > kHalfPage ? " class='wide'" : "",
          plot::escaped(figure.title), data_address(figure.drawing.svg),
          plot::escaped(figure.caption), figure.drawing.svg);
      figures.push_back(std::move(figure));
    }
    html += "</div>\n";
  }

  std::string links;
  std::string html;
  std::vector<Figure> figures;
};

std::string state_html(const Results& results, Findings problems) {
  std::int64_t planned = 0;
  std::int64_t complete = 0;
  std::int64_t runs = 0;
  for (const ProblemFindings& problem : problems) {
    for (const TunerFindings& tuner : problem.tuners) {
      planned += std::ssize(tuner.summaries);
      complete += std::ranges::count_if(tuner.summaries, &Summary::complete);
      for (const Summary* summary : tuner.summaries) runs += summary->inner_runs;
    }
  }
  const std::string text = fmt::format("{} of {} repetitions complete, after {} inner runs",
                                       complete, planned, fmt::group_digits(runs));
  if (complete == planned) return fmt::format("<p class='aside'>{}.</p>\n", text);
  return fmt::format("<p class='notice'><b>Unfinished:</b> {}. The job {}.</p>\n", text,
                     results.running() ? "was still running" : "has stopped, and can be resumed");
}

void add_answer(const Experiment& experiment, Findings problems, Sections& page) {
  page.begin("answer", "Tuned settings");
  page.html += "<div class='cards'>\n";
  for (const ProblemFindings& problem : problems) page.html += answer_card(experiment, problem);
  page.html += fmt::format(
      "</div>\n<p class='aside'>{} It is observed while tuning, and validated on fresh runs. Gains "
      "here are from runs that played no part in choosing the settings. {}Bold values differ from "
      "the default.</p>\n",
      experiment.target->measure().meaning,
      experiment.target->automatic() ? "Auto is what minimize uses without tuning. " : "");
}

/// Of the best repetition of each tuner. All but the first winner are folded away.
void add_movements(const Experiment& experiment, Findings problems, Sections& page) {
  page.begin("movement", "Where the tuners looked");
  for (const ProblemFindings& problem : problems) {
    for (const TunerFindings& tuner : problem.tuners) {
      if (!tuner.movement) continue;
      const bool is_winner = tuner.movement->summary == problem.best;
      page.html += fmt::format("<details{}><summary>{}: {}{}</summary>\n",
                               is_winner && &problem == &problems[0] ? " open" : "",
                               plot::escaped(problem.entry->name), tuner.name,
                               is_winner ? ", which found the tuned settings" : "");
      page.add({movement_figure(experiment, *tuner.movement)});
      page.html += "</details>\n";
    }
  }
}

}  // namespace

Report make_report(const StoredStudy& study, Findings problems) {
  const Experiment& experiment = study.experiment();
  Sections page;
  add_answer(experiment, problems, page);
  if (std::ranges::any_of(problems, [](const auto& one) { return one.best != nullptr; })) {
    page.begin("tuners", problems[0].tuners.size() > 1 ? "The tuners compared" : "How tuning went");
    page.html += tuners_html(problems);
    page.add(progress_figures(problems));
    page.add(comparison_figures(problems));
    page.begin("settings", "What the tuned settings do");
    page.html += omissions_html(experiment, problems);
    page.add(settings_figures(problems));
    add_movements(experiment, problems, page);
  }
  page.begin("provenance", "Provenance");
  page.html += provenance_html(study.results());
  return {
      fmt::format(
          "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
          "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; img-src data:\">\n"
          "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
          "<link rel='icon' href='data:,'><title>{0} – cmatune</title><style>{1}</style></head>\n"
          "<body><h1>Tuning {5}: {0}</h1>\n{2}<nav>{3}</nav>\n<main>{4}</main></body></html>\n",
          plot::escaped(study.path().filename().string()), kReportStyle,
          state_html(study.results(), problems), page.links, page.html,
          experiment.target->measure().subject),
      std::move(page.figures)};
}

}  // namespace cmatune
