#include "cma_target/named_spaces.hpp"

#include "cma/parameters.hpp"

namespace cmatune {
namespace {

/// How far inside its open ends the paper's ranges stop.
constexpr double kOpenEnd = 1e-6;

Domain range_of(std::string_view name, double min, double max, bool log = false) {
  return {cma_schema().find(name), {}, min, max, log};
}

Domain numbers_of(std::string_view name, std::vector<Value> values) {
  return {cma_schema().find(name), std::move(values)};
}

Domain every_choice_of(std::string_view name) {
  Domain domain{cma_schema().find(name)};
  for (std::size_t i = 0; i < domain.parameter->choices.size(); ++i) domain.list.emplace_back(i);
  return domain;
}

Space replaced(Space space, std::initializer_list<Domain> domains) {
  for (const Domain& domain : domains) space.entries[domain.parameter->index].domain = domain;
  return space;
}

}  // namespace

Space paper_space() {
  return replaced(
      default_space(cma_schema()),
      {range_of("c1", kOpenEnd, 1), range_of("cc", kOpenEnd, 1), range_of("cmu", kOpenEnd, 1),
       range_of("cs", kOpenEnd, 1 - kOpenEnd),
       numbers_of("lambda", {4, 6, 8, 10, 12, 14, 16, 18, 20}),
       numbers_of("mu_ratio", {0.3, 0.5, 0.7}), numbers_of("sigma0", {0.2, 0.4, 0.6, 0.8}),
       words_of(*cma_schema().find("bound_correction"),
                {"saturate", "uniform", "cotn", "toroidal", "mirror"}),
       every_choice_of("active"), every_choice_of("elitist"), every_choice_of("mirrored"),
       every_choice_of("orthogonal"), every_choice_of("threshold"), every_choice_of("weights"),
       words_of(*cma_schema().find("restart"), {"ipop", "bipop"})});
}

Space format_1_extended_space() {
  return replaced(
      paper_space(),
      {numbers_of("lambda", {1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 18, 20, 24, 32, 48, 64}),
       range_of("mu_ratio", 0.1, 0.7), range_of("sigma0", 0.05, 0.8, true),
       words_of(*cma_schema().find("restart"), {"ipop", "bipop", "same"}),
       every_choice_of("step_size"), range_of("damping", 0.3, 10, true), every_choice_of("matrix"),
       every_choice_of("sampler"), every_choice_of("pairwise"), every_choice_of("sequential"),
       every_choice_of("whitening"), range_of("growth", 1, 4, true),
       range_of("stall_tolerance", 1e-12, 0.1, true)});
}

Space extended_space() {
  return replaced(format_1_extended_space(),
                  {words_of(*cma_schema().find("bound_correction"),
                            {"saturate", "uniform", "cotn", "toroidal", "mirror", "project"}),
                   every_choice_of("precision"),
                   numbers_of("decoding", {0, 0.5, 1}),
                   every_choice_of("retreat"),
                   numbers_of("stagnation", {0, 0.1, 0.3, 1}),
                   numbers_of("bipop_cap", {0, 0.1, 0.5}),
                   every_choice_of("integers"),
                   range_of("least_step", 0.1, 0.4),
                   numbers_of("plateau", {0, 10, 30, 100}),
                   every_choice_of("surrogate"),
                   range_of("surrogate_tolerance", 0.1, 3, true),
                   range_of("archive", 1.2, 4, true),
                   numbers_of("surrogate_budget", {100, 500, 2000}),
                   range_of("trust_radius", 0.5, 2.5, true),
                   every_choice_of("local_search"),
                   numbers_of("local_share", {0, 0.05, 0.3, 3, 30}),
                   numbers_of("local_last", {0, 0.1, 0.3}),
                   range_of("local_patience", 0.3, 20, true),
                   range_of("difference_step", 1e-6, 1e-2, true),
                   range_of("roughness", 3, 100, true),
                   every_choice_of("coordinate_search"),
                   numbers_of("rate_adaptation", {0, 0.1, 0.4, 1.4}),
                   every_choice_of("first_mean"),
                   every_choice_of("restart_mean"),
                   numbers_of("give_up", {0, 3, 30, 1000})});
}

}  // namespace cmatune
