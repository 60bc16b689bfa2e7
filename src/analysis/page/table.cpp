#include "analysis/page/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/plot/text.hpp"

namespace cmatune {
namespace {

/// About the width below which the table cannot be squeezed.
double least_width(const PageTable& table) {
  constexpr double kFont = 12;
  constexpr double kPadding = 10;
  constexpr double kWrappedText = 90;
  double sum = 0;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    std::string words = table.columns[i].heading;
    std::ranges::replace(words, ' ', '\n');
    double widest = 0;
    for (const PageTable::Group& group : table.groups) {
      for (const PageTable::Row& row : group.rows) {
        if (i >= row.size()) continue;
        widest = std::max(
            {widest, plot::text_width(row[i].text, kFont), plot::text_width(row[i].note, kFont)});
      }
    }
    if (table.columns[i].is_text) widest = std::min(widest, kWrappedText);
    sum += std::max(widest, plot::text_width(words, kFont)) + kPadding;
  }
  return sum;
}

/// The style sheet stacks each class below a width of the page.
std::string_view width_class(const PageTable& table) {
  const double width = least_width(table);
  if (width < 330) return "narrow";
  if (width < 670) return "medium";
  return width < 930 ? "wide" : "stacked";
}

std::string cell_html(const PageTable::Column& column, const PageTable::Cell& cell) {
  const std::string text = plot::escaped(cell.text);
  return fmt::format("<td{}>{}{}</td>", column.is_text ? " class='text'" : "",
                     cell.bold ? "<b>" + text + "</b>" : text,
                     cell.note.empty() ? "" : "<small>" + plot::escaped(cell.note) + "</small>");
}

/// The headings as strings of CSS, for the style sheet to show in the cells when it stacks them.
std::string headings_style(const PageTable& table) {
  std::string style;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    style += fmt::format("--h{}:\"", i + 1);
    for (const char letter : table.columns[i].heading) {
      if (letter == '"' || letter == '\\') style += '\\';
      style += letter == '\n' ? ' ' : letter;
    }
    style += "\";";
  }
  return plot::escaped(style);
}

}  // namespace

std::string html_of(const PageTable& table) {
  std::string html = fmt::format("<table class='{}' style='{}'><thead><tr>", width_class(table),
                                 headings_style(table));
  for (const auto& [heading, is_text] : table.columns) {
    html += fmt::format("<th scope='col'{}>{}</th>", is_text ? " class='text'" : "",
                        plot::escaped(heading));
  }
  html += "</tr></thead>\n";
  for (const auto& [heading, rows] : table.groups) {
    html += "<tbody>";
    if (!heading.empty()) {
      html += fmt::format("<tr><th class='text' scope='rowgroup' colspan='{}'>{}</th></tr>\n",
                          table.columns.size(), plot::escaped(heading));
    }
    for (const PageTable::Row& row : rows) {
      html += "<tr>";
      for (std::size_t i = 0; i < table.columns.size(); ++i) {
        html += cell_html(table.columns[i], i < row.size() ? row[i] : PageTable::Cell{});
      }
      html += "</tr>\n";
    }
    html += "</tbody>";
  }
  return html + "</table>\n";
}

}  // namespace cmatune
