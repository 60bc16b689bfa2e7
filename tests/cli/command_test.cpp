#include "cli/command.hpp"

#include <gtest/gtest.h>

#include <array>

#include "base/units.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cmatune/error.hpp"

namespace cmatune {
namespace {

double seconds_in(const std::string& text) {
  return Arguments(Arguments::Values{{"--time-limit", text}}).seconds("--time-limit");
}

TEST(Arguments, ReadDurationsWithUnitsOrAsSlurmWritesThem) {
  EXPECT_EQ(seconds_in("3h50m"), 13'800);
  EXPECT_EQ(seconds_in("1D 0.5s"), 86'400.5);
  EXPECT_EQ(seconds_in("3:50:00"), 13'800);
  EXPECT_EQ(seconds_in("1-00:00:01"), 86'401);
  for (const double seconds : {0.5, 59.0, 61.0, 3600.0, 100'020.0}) {
    EXPECT_EQ(seconds_in(duration_text(seconds)), seconds);
  }
  for (const char* text : {"", "10", "3:50", "3h50", "-1s", "0s", "h", "infs", "1:2:x"}) {
    EXPECT_THROW(seconds_in(text), InputError) << text;
  }
}

TEST(CommandLine, EveryCommandsHelpEndsWithAnExample) {
  const std::vector<Command> commands = all_commands();
  for (const Command& command : commands) {
    const std::array arguments{"cmatune", command.name.c_str(), "--help"};
    const auto help = std::get<std::string>(parse_command_line(commands, 3, arguments.data()));
    EXPECT_NE(help.find("cmatune " + command.name, help.find("Example")), std::string::npos)
        << help;
  }
}

}  // namespace
}  // namespace cmatune
