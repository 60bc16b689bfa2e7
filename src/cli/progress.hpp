#pragma once

#include <string>
#include <string_view>

namespace cmatune {

/// A line on standard error, in place of any bar.
void print_notice(const std::string& line);

/// On standard error: a bar on a terminal, or else plain lines at ever longer intervals.
class Progress {
 public:
  /// `share` of the work, from 0 to 1, was done before.
  explicit Progress(double share);
  Progress(const Progress&) = delete;
  /// Erases the bar.
  ~Progress();

  [[nodiscard]] bool is_due() const;
  void show(double share, std::string_view detail);

 private:
  bool on_terminal_;
  double first_share_;
  double start_;
  double next_;
};

}  // namespace cmatune
