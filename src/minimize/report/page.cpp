#include <fmt/format.h>

#include "analysis/page/provenance.hpp"
#include "base/text.hpp"
#include "minimize/report/figures.hpp"
#include "minimize/report/wording.hpp"

namespace cmatune {
namespace {

void add_best_point(const std::vector<double>& x, Page& page) {
  constexpr std::size_t kMostUnfolded = 12;
  PageTable table{{{"Variable", true}, {"Value", true}}};
  for (std::size_t i = 0; i < x.size(); ++i) {
    table.add_row({{std::to_string(i + 1)}, {fmt::to_string(x[i])}});
  }
  page.folded("The best point", x.size() <= kMostUnfolded, [&] { page.add(table); });
}

}  // namespace

Report make_report(const Record& record) {
  Page page(fmt::format("{}: {}", record.maximize ? "Maximisation" : "Minimisation",
                        record.path.filename().string()));
  if (record.state == Record::State::running || record.state == Record::State::stopped) {
    page.notice(state_text(record));
  } else {
    page.aside(state_text(record));
  }
  page.section("answer", "The answer");
  std::string facts;
  for (const auto& [label, text] : facts_of(record)) {
    facts += fmt::format("<dt>{}</dt><dd>{}</dd>", capitalised(label), plot::escaped(text));
  }
  page.add_html("<dl class='facts'>" + facts + "</dl>\n");
  if (record.best) add_best_point(record.best->x, page);
  if (const std::vector<plot::Figure> figures = record_figures(record); !figures.empty()) {
    page.section("search", "The search");
    page.add(figures);
  }
  add_provenance(page, {}, record.header.experiment);
  page.folded("The job and all its settings", false, [&] { page.listing(record.header.job); });
  return std::move(page).finish();
}

}  // namespace cmatune
