// The HDF5 file of `minimize`, as docs/file-format.md describes it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "minimize/continuation.hpp"

namespace cmatune {

/// What a record's evaluations were made for.
struct RecordHeader {
  /// Lines of `key = value`: the objective, instance and seed, then the settings.
  std::string job;
  /// The text of the problem's file, and the problem's name in it. Format 1 has neither.
  std::string experiment = {};
  std::string problem = {};
  SearchOrigin origin = {};
};

/// How the job ended that wrote the file.
struct RecordEnding {
  std::optional<BestPoint> best;
  /// False if it was stopped; empty if the file does not say.
  std::optional<bool> complete = {};
};

/// Reads the header alone, so that a record of another job is refused whatever its size. These
/// throw hdf5::Error.
RecordHeader read_record_header(const std::filesystem::path& path);
EvaluationTable read_record_table(const std::filesystem::path& path, std::size_t dimension);
RecordEnding read_record_ending(const std::filesystem::path& path, std::size_t dimension);

void write_record(const std::filesystem::path& path, const RecordHeader& header,
                  const EvaluationTable& table, const RecordEnding& ending,
                  std::string_view version);

}  // namespace cmatune
