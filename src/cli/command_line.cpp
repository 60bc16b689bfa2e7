#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/text.hpp"
#include "cmatune/error.hpp"

namespace cmatune {
namespace {

constexpr std::string_view kRepeats = " ...";
/// No argument of a program can hold it.
constexpr char kBetweenValues = '\0';

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  if (command.run_on_pool != nullptr) {
    options.push_back({"--threads", "N", "Threads to use without mpirun; by default, all cores"});
  }
  return options;
}

void add_command(CLI::App& app, const Command& command) {
  CLI::App* const parser = app.add_subcommand(command.name, command.summary);
  parser->footer("Example:\n  " + command.example);
  for (const Option& option : options_of(command)) {
    if (option.value_name.empty() && option.name.starts_with('-')) {
      parser->add_flag(option.name)->description(option.help)->disable_flag_override();
    } else {
      parser->add_option(option.name)
          ->description(option.help)
          ->type_name(option.value_name)
          ->default_str(option.default_value);
    }
    if (option.value_name.ends_with(kRepeats)) parser->get_option(option.name)->take_all();
    parser->get_option(option.name)->required(option.required);
  }
}

Arguments arguments_of(const CLI::App& parser, const Command& command) {
  Arguments::Values values;
  for (const Option& option : options_of(command)) {
    const CLI::results_t& given = parser.get_option(option.name)->results();
    if (!given.empty()) {
      values[option.name] = option.value_name.ends_with(kRepeats)
                                ? fmt::to_string(fmt::join(given, {&kBetweenValues, 1}))
                                : given.back();
    } else if (!option.default_value.empty()) {
      values[option.name] = option.default_value;
    }
  }
  return Arguments(std::move(values));
}

}  // namespace

std::string repeatable(std::string_view value_name) {
  return fmt::format("{}{}", value_name, kRepeats);
}

std::vector<std::string> repeated_values(const Arguments& arguments, std::string_view name) {
  if (!arguments.has(name)) return {};
  std::vector<std::string> values(1);
  for (const char letter : arguments.text(name)) {
    if (letter == kBetweenValues) {
      values.emplace_back();
    } else {
      values.back() += letter;
    }
  }
  return values;
}

std::variant<Invocation, std::string> parse_command_line(std::span<const Command> commands,
                                                         int argc, const char* const* argv) {
  CLI::App app("Tunes CMA-ES for your problems.", "cmatune");
  app.set_version_flag("--version", "cmatune " CMATUNE_VERSION);
  app.require_subcommand(0, 1);
  app.footer("Each command has --help, with an example.");
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    add_command(app, command);
    names.push_back(command.name);
  }
  const std::string_view first = argc > 1 ? argv[1] : "";
  const auto named = std::ranges::find(commands, first, &Command::name);
  const auto no_command = [&] {
    return InputError(fmt::format("the command is {}; allowed: {}, --help, --version",
                                  argc > 1 ? in_quotes(first) : "missing", fmt::join(names, ", ")));
  };
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    return fmt::format("{}\n", version.what());
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::ParseError& error) {
    if (named == commands.end()) throw no_command();
    throw InputError(fmt::format("{}; see cmatune {} --help", error.what(), first));
  }
  if (named == commands.end()) throw no_command();
  return Invocation{&*named, arguments_of(*app.get_subcommand(named->name), *named)};
}

}  // namespace cmatune
