#pragma once

#include <optional>

#include "analysis/page/page.hpp"

namespace cmatune {

/// Where a report goes: its page, and perhaps a folder for its figures. Made before the work, so
/// that a bad path is an InputError at once.
class ReportOutput {
 public:
  ReportOutput(OutputPath page, const std::optional<OutputPath>& figures);

  void write(const Report& report) const;

 private:
  OutputPath page_;
  std::optional<OutputFolder> figures_;
};

}  // namespace cmatune
