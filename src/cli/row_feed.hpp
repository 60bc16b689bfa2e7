#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cma_target/settings_table.hpp"

namespace cmatune {

/// Reads a table of settings on a thread of its own, since the next row of a pipe may not come
/// until the last one has been answered.
class RowFeed {
 public:
  /// "-" is standard input. Waits for the header; a plain file is first checked to its end.
  /// `on_arrival` is called from that thread when `take` or `ended` has news.
  RowFeed(const std::string& file, std::function<void()> on_arrival);
  RowFeed(const RowFeed&) = delete;
  ~RowFeed();

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }

  /// What has arrived, without waiting. Only some thousand rows are read ahead.
  std::vector<SettingsRow> take();
  /// Whether all has been taken, up to the end or to a bad row.
  [[nodiscard]] bool ended() const;
  /// Throws the error of that row.
  void check() const;

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  std::vector<std::string> columns_;
};

}  // namespace cmatune
