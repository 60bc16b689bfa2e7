#pragma once

#include <span>
#include <string>
#include <variant>

#include "cli/command.hpp"

namespace cmatune {

struct Invocation {
  const Command* command;
  Arguments arguments;
};

/// As the `value_name` of an option that may be given several times.
std::string repeatable(std::string_view value_name);
/// All values of such an option, in their order.
std::vector<std::string> repeated_values(const Arguments& arguments, std::string_view name);

/// The command to run, or the text that --help or --version asks for. Throws InputError.
std::variant<Invocation, std::string> parse_command_line(std::span<const Command> commands,
                                                         int argc, const char* const* argv);

}  // namespace cmatune
