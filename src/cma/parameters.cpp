#include "cma/parameters.hpp"

#include <algorithm>
#include <iterator>
#include <type_traits>

#include "cma/limits.hpp"
#include "simd/scalar.hpp"

namespace cmatune {
namespace {

/// The cost of fitting a full quadratic grows as the sixth power of the variables.
constexpr int kMostForFullModel = 16;

struct SettingsField {
  Parameter parameter;
  Value (*get)(const Settings&);
  void (*set)(Settings&, Value);
};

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
SettingsField number(const char* name, const char* meaning, double min, double max,
                     ParameterKind kind = ParameterKind::real,
                     std::vector<std::string> choices = {}) {
  return {{name, meaning, kind, min, max, std::move(choices), get_field<kField>({})},
          get_field<kField>,
          set_field<kField>};
}

template <auto kField>
SettingsField choice(const char* name, const char* meaning, const std::vector<std::string>& choices,
                     ParameterKind kind = ParameterKind::choice) {
  return number<kField>(name, meaning, 0, choices.size() - 1.0, kind, choices);
}

template <auto kField>
SettingsField flag(const char* name, const char* meaning) {
  return choice<kField>(name, meaning, {"false", "true"}, ParameterKind::flag);
}

/// Of the CMA-ES itself.
std::vector<SettingsField> strategy_fields() {
  using S = Settings;
  return {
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
}

/// Of the surrogate, the local searches, and how they and the CMA-ES take turns.
std::vector<SettingsField> hybrid_fields() {
  using S = Settings;
  return {
      choice<&S::surrogate>("surrogate",
                            "quadratic model that ranks points in place of the objective",
                            {"none", "diagonal", "full"}),
      number<&S::surrogate_tolerance>(
          "surrogate_tolerance", "error of the model at which all points are evaluated", 0.01, 100),
      number<&S::archive>("archive", "points that the model remembers, per coefficient", 1, 8),
      number<&S::surrogate_budget>(
          "surrogate_budget", "evaluations per variable after which the model retires", 1, 1e9),
      number<&S::trust_radius>("trust_radius",
                               "farthest that the model's optimum may lie, in usual steps", 0, 100),
      choice<&S::local_search>("local_search", "when quasi-Newton searches begin",
                               {"none", "first", "later"}),
      number<&S::local_share>("local_share",
                              "evaluations for local searches between restarts, over the CMA-ES's",
                              0, 100),
      number<&S::local_last>(
          "local_last", "share of the budget kept for a local search from the best point", 0, 0.9),
      number<&S::local_patience>("local_patience",
                                 "most iterations of a local search, per variable", 0.01, 1e6),
      number<&S::difference_step>("difference_step",
                                  "step that measures a slope, over the last move", 1e-12, 1),
      number<&S::roughness>("roughness",
                            "mismatch of slope and values at which a local search stops", 1, 1e9),
      flag<&S::coordinate_search>("coordinate_search",
                                  "a separable objective is searched variable by variable"),
      number<&S::rate_adaptation>("rate_adaptation",
                                  "signal-to-noise ratio that the learning rates keep up", 0, 100),
      choice<&S::first_mean>("first_mean", "where a run without a start begins",
                             {"random", "centre"}),
      choice<&S::restart_mean>("restart_mean", "where the CMA-ES restarts",
                               {"random", "centre", "best"}),
      number<&S::give_up>("give_up", "lag behind the best value, in spreads, that ends a restart",
                          0, 1e9),
      number<&S::batch>("batch", "points that the surrogate and line searches ask for at once", 1,
                        kLargestLambda, ParameterKind::integer),
  };
}

const std::vector<SettingsField>& settings_fields() {
  static const std::vector<SettingsField> table = [] {
    std::vector<SettingsField> fields = strategy_fields();
    std::ranges::move(hybrid_fields(), std::back_inserter(fields));
    return fields;
  }();
  return table;
}

struct CmaSchema : Schema {
  CmaSchema() {
    for (const SettingsField& field : settings_fields()) add(field.parameter);
    using Words = std::initializer_list<std::string_view>;
    const auto disables = [&](std::string_view name, Words values, Words others,
                              const std::optional<Domain>& unless = {}) {
      for (const auto other : others) {
        parameters[find(other)->index].obstacles.push_back({words_of(*find(name), values), unless});
      }
    };
    disables("mirrored", {"false"}, {"pairwise"});
    disables("restart", {"none", "same"}, {"growth"});
    disables("restart", {"ipop", "none", "same"}, {"bipop_cap"});
    disables("integers", {"margin"}, {"least_step"});
    disables("matrix", {"none"}, {"c1", "cc", "cmu", "active", "decoding"});
    disables("matrix", {"ma"}, {"rate_adaptation"});
    disables("surrogate", {"none"},
             {"surrogate_tolerance", "archive", "surrogate_budget", "trust_radius"});
    // These compare values across generations or rely on their order, and the model's allow
    // neither.
    disables("surrogate", {"diagonal", "full"}, {"elitist", "sequential", "step_size"});
    disables("local_search", {"none"},
             {"local_share", "local_last", "local_patience", "difference_step", "roughness"});
    disables("local_search", {"none", "later"}, {"coordinate_search"});
    const Domain local = words_of(*find("local_search"), {"first", "later"});
    disables("surrogate", {"none"}, {"batch"}, local);
    disables("lambda", {"1"}, {"batch"}, local);
    disables("restart", {"none"}, {"local_share", "restart_mean", "give_up"});
    disables("matrix", {"ma"}, {"cc", "decoding"}, words_of(*find("lambda"), {"1"}));
    disables("lambda", {"1"},
             {"cmu",
              "mu_ratio",
              "active",
              "elitist",
              "mirrored",
              "orthogonal",
              "weights",
              "step_size",
              "pairwise",
              "sequential",
              "whitening",
              "growth",
              "bipop_cap",
              "decoding",
              "retreat",
              "surrogate",
              "surrogate_tolerance",
              "archive",
              "surrogate_budget",
              "trust_radius",
              "rate_adaptation",
              "give_up"});
  }
};

int default_lambda(const Settings& settings, const Region& region) {
  const int usual = 4 + static_cast<int>(3 * scalar::log(region.dimension()));
  if (settings.integers == Integers::margin) return usual;
  // A wrong integer is hard to leave once the other variables have settled around it.
  return usual + static_cast<int>(2.5 * scalar::log(1 + region.discrete_count()));
}

}  // namespace

const Schema& cma_schema() {
  static const CmaSchema schema;
  return schema;
}

Configuration configuration_of(const Settings& settings) {
  Configuration configuration;
  for (const auto* field = settings_fields().data();
       const Parameter& one : cma_schema().parameters) {
    one.set(configuration, field++->get(settings));
  }
  return configuration;
}

Settings settings_of(const Configuration& configuration) {
  Settings settings;
  for (int i = 0; i < configuration.size(); ++i) {
    settings_fields().at(i).set(settings, configuration.change(i));
  }
  return settings;
}

void check_settings(const Settings& settings) {
  for (const SettingsField& field : settings_fields())
    check_value(field.parameter, field.get(settings));
}

Settings effective_settings(const Settings& settings, const Region& region) {
  const Configuration given = configuration_of(settings);
  Settings effective = settings;
  for (const Parameter& parameter : cma_schema().parameters) {
    if (!has_effect(parameter, given)) settings_fields()[parameter.index].set(effective, {});
  }
  if (!effective.lambda) effective.lambda = default_lambda(settings, region);
  if (effective.surrogate == Surrogate::full && region.dimension() > kMostForFullModel) {
    effective.surrogate = Surrogate::diagonal;
  }
  if (effective.lambda == 1) {
    // The (1+1)-CMA-ES has one parent that stays, and a covariance update of its own.
    effective.elitist = true;
    if (effective.matrix == Matrix::ma) effective.matrix = Matrix::full;
    if (effective.restart != Restart::none) effective.restart = Restart::same;
  }
  return effective;
}

}  // namespace cmatune
