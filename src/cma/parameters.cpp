#include "cma/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <type_traits>

#include "base/text.hpp"
#include "cma/limits.hpp"
#include "cmatune/error.hpp"

namespace cmatune {
namespace {

template <auto kField>
using FieldType = std::remove_cvref_t<decltype(Settings{}.*kField)>;

template <auto kField>
Value get_field(const Settings& settings) {
  if constexpr (std::is_enum_v<FieldType<kField>>) {
    return static_cast<int>(settings.*kField);
  } else {
    return settings.*kField;
  }
}

template <auto kField>
void set_field(Settings& settings, Value value) {
  if (!value) {
    settings.*kField = Settings{}.*kField;
  } else if constexpr (std::is_enum_v<FieldType<kField>>) {
    settings.*kField = static_cast<FieldType<kField>>(static_cast<int>(*value));
  } else {
    settings.*kField = static_cast<FieldType<kField>>(*value);
  }
}

template <auto kField>
Parameter number(std::string_view name, std::string_view meaning, double min, double max,
                 ParameterKind kind = ParameterKind::real) {
  return {name, meaning, kind, min, max, {}, get_field<kField>, set_field<kField>};
}

template <auto kField>
Parameter choice(std::string_view name, std::string_view meaning,
                 std::vector<std::string_view> choices,
                 ParameterKind kind = ParameterKind::choice) {
  Parameter parameter = number<kField>(name, meaning, 0, choices.size() - 1.0, kind);
  parameter.choices = std::move(choices);
  return parameter;
}

template <auto kField>
Parameter flag(std::string_view name, std::string_view meaning) {
  return choice<kField>(name, meaning, {"false", "true"}, ParameterKind::flag);
}

[[noreturn]] void refuse(const Parameter& parameter, std::string_view value) {
  throw InputError(
      fmt::format("{} is {}; allowed: {}", parameter.name, value, allowed_values(parameter)));
}

Value parse_flag(std::string_view text) {
  for (const auto* word : {"1", "1.0", "yes", "on"}) {
    if (same_word(text, word)) return 1;
  }
  for (const auto* word : {"0", "0.0", "no", "off"}) {
    if (same_word(text, word)) return 0;
  }
  return std::nullopt;
}

}  // namespace

std::span<const Parameter> parameters() {
  using S = Settings;
  static const std::vector<Parameter> table{
      number<&S::c1>("c1", "learning rate of the rank-one update", 0, 1),
      number<&S::cc>("cc", "learning rate of the covariance path", 0, 1),
      number<&S::cmu>("cmu", "learning rate of the rank-mu update", 0, 1),
      number<&S::cs>("cs", "learning rate of the step-size rule", 0, 1),
      number<&S::lambda>("lambda", "offspring per generation; 1 is the (1+1)-CMA-ES", 1,
                         kLargestLambda, ParameterKind::integer),
      number<&S::mu_ratio>("mu_ratio", "share of the offspring that become parents", 0.001, 1),
      number<&S::sigma0>("sigma0", "first step size, as a share of the box's width", 1e-12, 10),
      choice<&S::bound_correction>(
          "bound_correction", "repair of points outside the box",
          {"saturate", "uniform", "cotn", "toroidal", "mirror", "none", "project"}),
      flag<&S::active>("active", "negative weights for the worst offspring"),
      flag<&S::elitist>("elitist", "parents compete with their offspring"),
      flag<&S::mirrored>("mirrored", "offspring come in opposite pairs"),
      flag<&S::orthogonal>("orthogonal", "steps are orthogonal in blocks of the dimension"),
      flag<&S::threshold>("threshold", "short steps are stretched early in the run"),
      choice<&S::weights>("weights", "recombination weights", {"default", "equal", "halving"}),
      choice<&S::restart>("restart", "population size at a restart",
                          {"ipop", "bipop", "none", "same"}),
      choice<&S::step_size>("step_size", "step-size rule",
                            {"csa", "tpa", "msr", "psr", "xnes", "mean_xnes", "prior_xnes"}),
      number<&S::damping>("damping", "divisor of each change of the step size", 0.01, 1000),
      choice<&S::matrix>("matrix", "how the shape of the distribution is learnt",
                         {"full", "separable", "cholesky", "ma", "none"}),
      choice<&S::sampler>("sampler", "source of the normal vectors",
                          {"gaussian", "sobol", "halton"}),
      flag<&S::pairwise>("pairwise", "only the better of a mirrored pair can be selected"),
      flag<&S::sequential>("sequential", "a generation ends early once it has improved"),
      flag<&S::whitening>("whitening", "the steps of a whole generation are decorrelated"),
      number<&S::growth>("growth", "factor by which ipop and bipop grow the population", 1, 8),
      number<&S::stall_tolerance>("stall_tolerance", "change of the best value that counts as none",
                                  0, 1),
      choice<&S::precision>("precision", "what the shortest step is measured against",
                            {"box", "point"}),
      number<&S::decoding>("decoding", "pace at which each variable's own scale is learnt", 0, 4),
      flag<&S::retreat>("retreat", "a generation that finds nothing falls back to the best point"),
      number<&S::stagnation>("stagnation", "patience with values that change but do not improve", 0,
                             1000),
      number<&S::bipop_cap>("bipop_cap", "most that a small restart spends, over the last large", 0,
                            1000),
      choice<&S::integers>("integers", "what keeps discrete variables moving",
                           {"margin", "centering"}),
      number<&S::least_step>("least_step", "least spread of a discrete variable, in levels", 0.01,
                             10),
      number<&S::plateau>("plateau", "further evaluations without change, per discrete variable", 0,
                          1e6),
  };
  return table;
}

int index_of(const Parameter& parameter) {
  return static_cast<int>(&parameter - parameters().data());
}

const Parameter* find_parameter(std::string_view name) {
  for (const Parameter& parameter : parameters()) {
    if (same_word(parameter.name, name)) return &parameter;
  }
  return nullptr;
}

std::string allowed_values(const Parameter& parameter) {
  if (!parameter.choices.empty()) return fmt::format("{}", fmt::join(parameter.choices, ", "));
  return fmt::format("{} from {} to {}",
                     parameter.kind == ParameterKind::real ? "a number" : "a whole number",
                     parameter.min, parameter.max);
}

void check_value(const Parameter& parameter, Value value) {
  if (!value) return;
  const bool in_range = *value >= parameter.min && *value <= parameter.max;
  if (!in_range || (parameter.kind != ParameterKind::real && *value != std::floor(*value))) {
    refuse(parameter, fmt::to_string(*value));
  }
}

void check_settings(const Settings& settings) {
  for (const Parameter& parameter : parameters()) check_value(parameter, parameter.get(settings));
}

Value parse_value(const Parameter& parameter, std::string_view text) {
  text = trimmed(text);
  for (std::size_t i = 0; i < parameter.choices.size(); ++i) {
    if (same_word(text, parameter.choices[i])) return i;
  }
  if (text.empty() || same_word(text, "default")) return parameter.get(Settings{});
  Value value;
  if (parameter.kind == ParameterKind::flag) value = parse_flag(text);
  if (parameter.choices.empty()) value = parse_number(text);
  if (!value) refuse(parameter, in_quotes(text));
  check_value(parameter, value);
  return value;
}

std::string format_value(const Parameter& parameter, Value value) {
  if (!value) return "default";
  if (parameter.choices.empty()) return fmt::to_string(*value);
  return std::string(parameter.choices.at(static_cast<std::size_t>(*value)));
}

}  // namespace cmatune
