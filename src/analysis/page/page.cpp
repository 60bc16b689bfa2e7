#include "analysis/page/page.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/page/style.hpp"

namespace cmatune {
namespace {

/// A link that holds the file saves it without any script.
std::string data_address(std::string_view svg) {
  std::string address = "data:image/svg+xml;charset=utf-8,";
  for (const char letter : svg) {
    if (std::string_view("%#&\"\n\r\t").find(letter) == std::string_view::npos) {
      address += letter;
    } else {
      address += fmt::format("%{:02X}", static_cast<int>(letter));
    }
  }
  return address;
}

std::string legend_html(const std::vector<plot::LegendEntry>& legend) {
  std::string items;
  for (const plot::LegendEntry& entry : legend) {
    items += fmt::format("<li>{}{}</li>", svg_of(entry), plot::escaped(entry.label));
  }
  return items.empty() ? "" : "<ul class='legend'>" + items + "</ul>";
}

}  // namespace

Page::Page(std::string title) : title_(std::move(title)) {}

void Page::section(std::string_view id, std::string_view title) {
  if (links_.empty()) opening_ = std::exchange(html_, "");
  links_ += fmt::format("<a href='#{}'>{}</a>", plot::escaped(id), plot::escaped(title));
  html_ += fmt::format("<h2 id='{}'>{}</h2>\n", plot::escaped(id), plot::escaped(title));
}

void Page::heading(std::string_view text) {
  html_ += fmt::format("<h3 class='heading'>{}</h3>\n", plot::escaped(text));
}

void Page::paragraph(std::string_view text) {
  html_ += fmt::format("<p>{}</p>\n", plot::escaped(text));
}

void Page::aside(std::string_view text) {
  html_ += fmt::format("<p class='aside'>{}</p>\n", plot::escaped(text));
}

void Page::notice(std::string_view text) {
  html_ += fmt::format("<p class='notice'>{}</p>\n", plot::escaped(text));
}

void Page::listing(std::string_view text) {
  html_ += fmt::format("<pre>{}</pre>\n", plot::escaped(text));
}

void Page::add(const PageTable& table) { html_ += html_of(table); }

void Page::add(const plot::Figure& figure) {
  figures_.push_back({figure.name + ".svg", svg_of(figure)});
  html_ += fmt::format(
      "<figure id='figure-{0}'{1}><figcaption><header><h3>{2}</h3><a download='{0}.svg' "
      "href=\"{3}\">Save as SVG</a></header><p>{4}</p>{5}</figcaption>\n"
      "<div class='panels' style='--panel:{6}px;--columns:{7}'>",
      plot::escaped(figure.name), figure.panels.size() > 1 ? " class='wide'" : "",
      plot::escaped(figure.title), data_address(figures_.back().text),
      plot::escaped(figure.caption), legend_html(figure.legend), figure.panels.front().size().x,
      figure.columns);
  for (const plot::Panel& panel : figure.panels) html_ += svg_of(panel);
  html_ += "</div></figure>\n";
}

void Page::add(const std::vector<plot::Figure>& figures) {
  html_ += "<div class='figures'>\n";
  for (const plot::Figure& figure : figures) add(figure);
  html_ += "</div>\n";
}

// The content follows the <details>, since no style makes every browser print a closed one.
void Page::folded(std::string_view summary, bool open, const std::function<void()>& fill) {
  html_ += fmt::format("<details{}><summary>{}</summary></details><div class='folded'>\n",
                       open ? " open" : "", plot::escaped(summary));
  fill();
  html_ += "</div>\n";
}

void Page::add_html(std::string_view html) { html_ += html; }

Report Page::finish() && {
  return {fmt::format(
              "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
              "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
              "style-src 'unsafe-inline'; img-src data:\">\n"
              "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
              "<link rel='icon' href='data:,'><title>{0} – cmatune</title><style>{1}</style>"
              "</head>\n<body><h1>{0}</h1>\n{2}<nav>{3}</nav>\n<main>{4}</main></body></html>\n",
              plot::escaped(title_), page_style(), opening_, links_, html_),
          std::move(figures_)};
}

}  // namespace cmatune
