// The list of commands. Each is defined in the file of its name.
#pragma once

#include <vector>

#include "cli/command.hpp"

namespace cmatune {

Command tune_command();
Command benchmark_command();
Command show_command();
Command score_command();
Command evaluate_command();
Command minimize_command();
Command report_command();
Command explain_command();
Command export_command();

inline std::vector<Command> all_commands() {
  return {
      // In the order of the help.
      tune_command(),   benchmark_command(), show_command(),
      score_command(),  evaluate_command(),  minimize_command(),
      report_command(), explain_command(),   export_command(),
  };
}

}  // namespace cmatune
