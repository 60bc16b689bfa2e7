#include "cma_target/measures.hpp"

#include <array>

namespace cmatune {
namespace {

struct MeasureWords {
  const char* name;
  const char* key;
  const char* meaning;
};

/// By `MeasureKind`.
constexpr std::array<MeasureWords, 3> kMeasureWords{{
    {"AUC", "auc", "The AUC, from 0 to 1, grows the sooner runs hit their targets."},
    {"log AUC", "log_auc",
     "The log AUC, from 0 to 1, is the share of targets hit, averaged over a logarithmic axis of "
     "evaluations."},
    {"final score", "final",
     "The final score, from 0 to 1, is the share of targets that runs have passed at the end of "
     "their budget."},
}};

constexpr MeasureWords kMixedMeasures{
    "score", "score",
    "The score, from 0 to 1, is each problem's own measure: its AUC, log AUC or final score."};

}  // namespace

Measure cma_measure(std::optional<MeasureKind> kind) {
  const auto& [name, key, meaning] =
      kind ? kMeasureWords.at(static_cast<std::size_t>(*kind)) : kMixedMeasures;
  return {.subject = "CMA-ES", .name = name, .key = key, .meaning = meaning};
}

MeasureKind read_measure(const Field& field) {
  std::vector<std::string_view> keys;
  keys.reserve(kMeasureWords.size());
  for (const MeasureWords& words : kMeasureWords) keys.emplace_back(words.key);
  return static_cast<MeasureKind>(field.one_of(keys));
}

}  // namespace cmatune
