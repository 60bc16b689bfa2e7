// The journal of `minimize`. Its first record is `RecordHeader::job`. Each other is an evaluation
// or, behind the number 0, the rest of the header. Format 1 has none of the latter, and no
// failures.
#pragma once

#include <functional>
#include <string_view>

#include "minimize/record_file.hpp"
#include "storage/record_file.hpp"

namespace cmatune {

/// How `RecordHeader::job` begins.
constexpr std::string_view kJobStart = "objective = ";

/// Without the job.
Bytes journal_record_of(const RecordHeader& header);
Bytes journal_record_of(const Evaluation& evaluation);

/// Adds what the journal holds to the header and the table. `take_job` is called first, unless the
/// journal is empty, and may set the table's dimension. Throws DecodeError.
void read_journal(RecordFile& journal, const std::function<void(std::string_view)>& take_job,
                  RecordHeader& header, EvaluationTable& table);

}  // namespace cmatune
