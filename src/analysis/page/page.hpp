// The shell of any report: one HTML page that needs no other file, no network and no script, and
// that fits a phone and a sheet of paper.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/output.hpp"
#include "analysis/page/table.hpp"
#include "analysis/plot/figure.hpp"

namespace cmatune {

struct Report {
  std::string html;
  std::vector<FolderFile> figures;  ///< As SVG files.
};

/// Parts appear in the order of the calls. Strings are plain text, unless their name says HTML.
class Page {
 public:
  explicit Page(std::string title);

  /// Starts a section. Their links follow whatever was added before the first.
  void section(std::string_view id, std::string_view title);
  void heading(std::string_view text);
  void paragraph(std::string_view text);
  /// In small print.
  void aside(std::string_view text);
  /// Something that the reader must not miss.
  void notice(std::string_view text);
  /// With its line breaks, as for a file.
  void listing(std::string_view text);
  void add(const PageTable& table);
  void add(const plot::Figure& figure);
  void add(const std::vector<plot::Figure>& figures);
  /// What `fill` adds can be opened and closed on a screen. It is always printed.
  void folded(std::string_view summary, bool open, const std::function<void()>& fill);
  void add_html(std::string_view html);

  [[nodiscard]] Report finish() &&;

 private:
  std::string title_;
  std::string opening_;
  std::string links_;
  std::string html_;
  std::vector<FolderFile> figures_;
};

}  // namespace cmatune
