#include "tuning/tuner.hpp"

#include "base/text.hpp"
#include "tuning/tuners.hpp"

namespace cmatune {

std::span<const TunerKind> tuner_kinds() {
  static constexpr TunerKind kKinds[] = {
      {.name = "cmawm", .make = make_cmawm},
      {.name = "cmawm-default", .make = make_default_cmawm},
      {.name = "random", .make = make_random_search},
      {.name = "tpe", .make = make_tpe, .model_based = true},
      {.name = "smac", .make = make_smac, .model_based = true},
      {.name = "race", .make = make_race, .extendable = false},
      {.name = "local", .make = make_local_tuner},
  };
  return kKinds;
}

const TunerKind* find_tuner(std::string_view name) {
  for (const TunerKind& kind : tuner_kinds()) {
    if (same_word(kind.name, name)) return &kind;
  }
  return nullptr;
}

}  // namespace cmatune
