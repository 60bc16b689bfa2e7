#include "cli/minimize_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "cma/parameters.hpp"
#include "cma_target/auto_configuration.hpp"
#include "cmatune/error.hpp"
#include "minimize/tuned_settings.hpp"
#include "space/configuration_file.hpp"

namespace cmatune {
namespace {

/// Those of `these` that `others` lack, as in `lambda = 10, elitist = true`.
std::string differences(const Settings& these, const Settings& others) {
  std::vector<std::string> pairs;
  for (const Parameter& parameter : cma_schema().parameters) {
    const Value value = parameter.get(configuration_of(these));
    if (value == parameter.get(configuration_of(others))) continue;
    pairs.push_back(fmt::format("{} = {}", parameter.name, toml_value(parameter, value)));
  }
  return fmt::to_string(fmt::join(pairs, ", "));
}

}  // namespace

Settings named_settings(const std::string& name, std::span<const Problem> problems,
                        const std::optional<Settings>& recorded) {
  const Settings automatic = auto_settings(problems.back());
  if (same_word(name, "auto")) return automatic;
  if (same_word(name, "default")) return {};
  const std::filesystem::path file = name;
  const Problem& first = problems.front();
  const TunedSettings advice =
      same_word(file.extension().string(), ".toml")
          ? tuned_settings_in_toml(file)
          : tuned_settings_in(file, first.name,
                              problems.size() == 1 ? std::optional(first.dimension) : std::nullopt);
  // A record that was begun with tuned settings goes on with them, though they lost.
  const Settings settings = recorded == advice.tuned ? advice.tuned
                            : advice.advises_auto    ? automatic
                                                     : advice.advised;
  if (recorded != advice.tuned && !advice.note.empty()) fmt::print(stderr, "{}\n", advice.note);
  const std::string warning = distance_warning(advice.tuned_for, problems);
  if (settings == advice.tuned && !warning.empty()) fmt::print(stderr, "{}: {}\n", name, warning);
  return settings;
}

Settings settings_to_run(const Arguments& arguments, const Experiment& experiment,
                         const Problem& problem, const std::optional<Settings>& recorded,
                         int workers) {
  const std::optional<std::string> name = arguments.optional_text("--settings");
  const Settings untuned = auto_settings(problem);
  const Settings wanted = name ? named_settings(*name, {&problem, 1}, recorded)
                               : with_fixed_values(untuned, experiment.space);
  if (recorded && *recorded != wanted) {
    const std::string& output = arguments.text("--output");
    if (name) {
      throw InputError(fmt::format(
          "{} was made with {}, but now {}; leave --settings out to go on with the record's, or "
          "choose another --output",
          output, differences(*recorded, wanted), differences(wanted, *recorded)));
    }
    fmt::print(stderr, "Going on with the settings that {} was begun with.\n", output);
  }
  const Settings settings = recorded.value_or(wanted);
  if (const Settings fixed = with_fixed_values(settings, experiment.space); fixed != settings) {
    fmt::print(stderr, "[space] has {}, but this run has {}.\n", differences(fixed, settings),
               differences(settings, fixed));
  } else if (!name && settings == wanted && settings != untuned) {
    fmt::print(stderr, "Settings: auto, with {} from [space].\n", differences(settings, untuned));
  }
  const bool is_auto = settings == untuned || (!name && settings == wanted);
  if (workers > 1 && problem.batch == 1 && is_auto && !recorded && !arguments.has("--batch")) {
    fmt::print(
        stderr,
        "With batch = 1, auto often asks for one point at a time, which leaves workers idle. "
        "To use all {0}, give --batch {0}, or batch = {0} in [[problem]].\n",
        workers);
  }
  return settings;
}

}  // namespace cmatune
