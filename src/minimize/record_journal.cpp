#include "minimize/record_journal.hpp"

#include <utility>

namespace cmatune {

Bytes journal_record_of(const RecordHeader& header) {
  return encode(std::int64_t{0}, header.experiment, header.problem, header.origin.spent,
                header.origin.noise_checks_from);
}

Bytes journal_record_of(const Evaluation& evaluation) {
  const auto& [number, restarts, x, value, failure] = evaluation;
  return encode(number, restarts, x, value, failure);
}

void read_journal(RecordFile& journal, const std::function<void(std::string_view)>& take_job,
                  RecordHeader& header, EvaluationTable& table) {
  bool has_job = false;
  journal.scan([&](std::uint64_t, std::string_view record) {
    if (!std::exchange(has_job, true)) {
      if (!record.starts_with(kJobStart)) throw DecodeError();
      return take_job(record);
    }
    Decoder wire(record);
    Evaluation evaluation{wire.read<std::int64_t>()};
    if (evaluation.number == 0) {
      return wire(header.experiment, header.problem, header.origin.spent,
                  header.origin.noise_checks_from);
    }
    wire(evaluation.restarts, evaluation.x, evaluation.value);
    if (!wire.at_end()) wire(evaluation.failure);
    if (evaluation.number < 0 || evaluation.x.size() != table.dimension) throw DecodeError();
    table.insert(evaluation);
  });
}

}  // namespace cmatune
