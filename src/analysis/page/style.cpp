#include "analysis/page/style.hpp"

#include <fmt/format.h>

#include <string_view>

#include "analysis/page/table.hpp"

namespace cmatune {
namespace {

constexpr std::string_view kCommonStyle = R"(
:root { color-scheme: only light; }
body { margin: 0 auto; padding: 32px 20px 64px; max-width: 960px; color: #1f2933; background: #fff;
  font: 15px/1.5 system-ui, Helvetica, Arial, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 28px; line-height: 1.25; }
h2 { margin: 48px 0 16px; padding-bottom: 6px; font-size: 21px; border-bottom: 2px solid #1f2933; }
h3 { margin: 0; font-size: 17px; }
h3.heading { margin: 24px 0 6px; }
p { margin: 8px 0; }
a { color: #0b5394; }
nav { display: flex; flex-wrap: wrap; gap: 4px 20px; }
.aside, figcaption p { color: #52606d; font-size: 13.5px; }
.notice { padding: 8px 12px; border-left: 4px solid #e69f00; background: #fdf6e7; }
.cards, .figures { display: grid; gap: 20px;
  grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); }
.figures { row-gap: 0; grid-template-columns: repeat(auto-fill, minmax(min(340px, 100%), 1fr)); }
article { padding: 16px 20px 8px; border: 1px solid #cbd2d9; border-radius: 8px; }
article h3 + p { margin-top: 0; }
.gain strong { color: #0b5394; font-size: 30px; line-height: 1.1; }
.gain span { color: #52606d; }
dl { columns: 185px; column-gap: 24px; margin: 12px 0; font-size: 13.5px; }
dl div { display: flex; justify-content: space-between; gap: 12px; border-top: 1px solid #e4e7eb;
  padding: 1px 0; break-inside: avoid; }
dl div dd { flex: none; max-width: 60%; }
dd { margin: 0; color: #52606d; }
dd.changed { color: #1f2933; font-weight: bold; }
dl.facts { display: grid; grid-template-columns: max-content 1fr; gap: 2px 16px; font-size: inherit; }
.facts dt { color: #52606d; }
.facts dd { color: inherit; }
table { width: 100%; margin: 8px 0; border-collapse: collapse; font-size: 14px;
  font-variant-numeric: tabular-nums; }
th, td { padding: 3px 6px; text-align: right; vertical-align: top; overflow-wrap: normal; }
td { white-space: nowrap; }
td small { display: block; color: #52606d; font-size: max(0.85em, 11px); }
thead th { vertical-align: bottom; }
.text { text-align: left; }
tbody .text { white-space: normal; overflow-wrap: anywhere; min-width: 5.5em; }
tbody th { background: #f5f7fa; }
thead, tbody { border-bottom: 1px solid #9aa5b1; }
figure { margin: 24px 0 0; }
.figures > figure { display: grid; grid-row: span 2; grid-template: subgrid / minmax(0, 1fr); }
.figures > .wide { grid-column: 1 / -1; }
figcaption header { display: flex; justify-content: space-between; align-items: baseline; gap: 16px; }
figcaption a { font-size: 13px; white-space: nowrap; }
figcaption p { margin: 2px 0 6px; }
.legend { display: flex; flex-wrap: wrap; gap: 0 16px; margin: 0; padding: 0; font-size: 13px; }
.legend li { display: flex; align-items: center; gap: 5px; }
.legend svg { flex: none; }
.panels { display: grid; align-items: start;
  grid-template-columns: repeat(auto-fill, minmax(min(0.85 * var(--panel), 100%), 1fr)); }
.panels > svg { display: block; width: 100%; max-width: calc(1.15 * var(--panel)); height: auto; }
details { margin: 8px 0; }
summary { cursor: pointer; }
pre { padding: 12px; background: #f5f7fa; white-space: pre-wrap; font-size: 13px; }
@media screen { details:not([open]) + .folded { display: none; } }
@media screen and (max-width: 1000px) { table { font-size: 12.5px; } th, td { padding: 3px 4px; } }
@media screen and (max-width: 520px) {
  body { padding: 20px 12px 48px; }
  h1 { font-size: 23px; }
  article { padding: 12px 12px 4px; }
}
@page { margin: 12mm 9mm; }
@media print {
  body { padding: 0; font-size: 13px; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  nav, figcaption a { display: none; }
  .aside, figcaption p, dl, .legend, pre { font-size: 12px; }
  table { font-size: 11px; }
  th, td { padding: 2px 3px; }
  h2 { margin-top: 28px; }
  .cards { grid-template-columns: repeat(auto-fit, minmax(340px, 1fr)); }
  .figures, .figures > figure, .panels { display: block; }
  .figures > figure:not(.wide) { display: inline-block; vertical-align: top; width: 48.5%;
    margin-right: 0.8%; }
  .panels { font-size: 0; orphans: 1; widows: 1; }
  .panels > svg { display: inline-block; vertical-align: top;
    width: max(99.9% / var(--columns), 0.75 * var(--panel)); }
  .panels > svg:only-child { width: 100%; max-width: var(--panel); }
  h2, h3, details, figcaption, tr:has(> th) { break-after: avoid; }
  article, tr, figcaption, .notice { break-inside: avoid; }
}
)";

/// Makes each row of the tables a block, with every value under its heading.
std::string stacking(std::string_view tables) {
  return fmt::format(R"({0}, {0} tbody, {0} tbody th {{ display: block; }}
{0} thead, {0} td:empty {{ display: none; }}
{0} tbody tr {{ display: flex; flex-wrap: wrap; gap: 0 6px; border-top: 1px solid #e4e7eb; }}
{0} tbody th {{ flex: 1; }}
{0} td {{ min-width: 4.5em; text-align: left; white-space: normal; overflow-wrap: anywhere; }}
{0} td:first-child {{ flex: 1 0 90%; font-weight: bold; }}
{0} td::before {{ content: var(--heading); display: block; color: #52606d; font-size: 11px;
  font-weight: normal; }}
{0} td:first-child::before {{ display: inline; margin-right: 6px; }}
)",
                     tables);
}

}  // namespace

std::string page_style() {
  std::string headings;
  for (int i = 1; i <= PageTable::kMostColumns; ++i) {
    headings += fmt::format("td:nth-child({0}) {{ --heading: var(--h{0}); }}\n", i);
  }
  return fmt::format(
      "{}{}@media screen and (max-width: 740px) {{\n{}}}\n"
      "@media print, (max-width: 1000px) {{\n{}}}\n{}",
      kCommonStyle, headings, stacking("table.medium"), stacking("table.wide"),
      stacking("table.stacked"));
}

}  // namespace cmatune
