// The keys of a [[problem]] that are the same for every kind of user's program.
#pragma once

#include <string>
#include <vector>

#include "input/field.hpp"
#include "process/patience.hpp"

namespace cmatune {

inline std::string read_word(const Field& field) {
  if (field.kind != Field::Kind::text || field.spelling.find('\0') != std::string::npos)
    field.refuse("text in quotes");
  return field.spelling;
}

/// A program and its arguments.
inline std::vector<std::string> read_words(const Field& field) {
  std::vector<std::string> words;
  for (const Field& word : field.items()) words.push_back(read_word(word));
  return words;
}

/// `timeout`, `retries` and `failures`.
inline Patience read_patience(const Field& table) {
  Patience patience;
  if (const Field* field = table.find("timeout")) patience.timeout = field->number(0.001, 1e9);
  if (const Field* field = table.find("retries"))
    patience.retries = static_cast<int>(field->whole(0, 100));
  if (const Field* field = table.find("failures"))
    patience.failures_rank_last = field->one_of({"stop", "worst"}) == 1;
  return patience;
}

}  // namespace cmatune
