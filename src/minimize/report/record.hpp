// A record of `minimize`, for `show`, `report` and `export`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "analysis/output.hpp"
#include "analysis/page/page.hpp"
#include "minimize/record_file.hpp"
#include "space/schema.hpp"

namespace cmatune {

/// Its file, its journal, or the one continued by the other, as they were when read.
struct Record {
  enum class State {
    running,
    stopped,
    complete,
    ended,  ///< Before its budget did, and the file does not say why.
  };

  std::filesystem::path path;
  State state = State::ended;
  RecordHeader header;
  std::string objective;
  int instance = 0;
  bool maximize = false;
  std::int64_t seed = 0;
  Configuration settings;
  bool has_auto_settings = false;
  std::optional<std::int64_t> budget;  ///< Format 1 has none.
  std::optional<double> optimum;
  EvaluationTable table;
  std::optional<BestPoint> best;  ///< Empty while no value was finite.

  /// Values times this are what was minimised.
  [[nodiscard]] double sign() const { return maximize ? -1 : 1; }
  [[nodiscard]] bool is_noisy() const { return best && best->standard_error; }
};

/// Whether the file is one or, if there is no file, its journal. What cannot be read is none.
bool is_minimize_record(const std::filesystem::path& path);

/// Changes nothing, and runs no objective. Throws InputError.
Record read_record(const std::filesystem::path& path);

std::string summary_text(const Record& record);
std::string summary_json(const Record& record);

Report make_report(const Record& record);

/// `format` is what the user gave as --format: csv for the evaluations, toml for the settings. Any
/// other is an InputError.
void export_record(const Record& record, std::string_view format, const OutputPath& target);

}  // namespace cmatune
