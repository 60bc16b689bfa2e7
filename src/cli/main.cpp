#include <cerrno>
#include <csignal>
#include <cstdio>
#include <exception>
#include <system_error>

#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/progress.hpp"
#include "cmatune/error.hpp"
#include "parallel/launcher.hpp"
#include "parallel/mpi.hpp"
#include "parallel/pool.hpp"
#include "parallel/serve.hpp"

namespace cmatune {
namespace {

/// Under a launcher every rank reads the same command line, and one message is enough. The others
/// end with status 0, or mpirun could kill rank 0 before it has spoken.
bool is_silent_rank() { return launched().value_or(Launched{}).rank != 0; }

int thread_count(const Arguments& arguments, const Mailbox* mailbox) {
  const bool has_ranks = mailbox != nullptr && mailbox->ranks() > 1;
  if (!arguments.has("--threads")) return has_ranks ? 1 : granted_cores();
  const int threads = static_cast<int>(arguments.integer("--threads", 1, kMostThreads));
  if (threads > 1 && has_ranks) {
    throw InputError("--threads is " + arguments.text("--threads") +
                     "; allowed with several ranks: 1. Start one rank per core");
  }
  return threads;
}

ExitStatus run_command(const Invocation& invocation, std::unique_ptr<MpiMailbox>& mailbox) {
  const auto& [command, arguments] = invocation;
  if (command->run != nullptr) return is_silent_rank() ? ExitStatus::done : command->run(arguments);
  if (is_stray_srun_task()) return ExitStatus::done;
  if (command->prepare != nullptr) command->prepare(arguments);
  if (const std::optional<Launched> as = launched()) {
    mailbox = start_mpi(print_notice);
    check_mpi_joined(*as, mailbox->ranks());
  }
  if (mailbox && mailbox->own_rank() != 0) {
    serve(*mailbox, command->make_worker);
    return ExitStatus::done;
  }
  Pool pool(command->make_worker, thread_count(arguments, mailbox.get()), mailbox.get());
  return command->run_on_pool(arguments, pool);
}

ExitStatus run_program(int argc, const char* const* argv, std::unique_ptr<MpiMailbox>& mailbox) {
  const std::vector<Command> commands = all_commands();
  const auto parsed = parse_command_line(commands, argc, argv);
  ExitStatus status = ExitStatus::done;
  if (const auto* invocation = std::get_if<Invocation>(&parsed)) {
    status = run_command(*invocation, mailbox);
  } else if (!is_silent_rank()) {
    std::fputs(std::get<std::string>(parsed).c_str(), stdout);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write standard output");
  }
  return status;
}

}  // namespace
}  // namespace cmatune

int main(int argc, char** argv) {
  using cmatune::ExitStatus;
  // A limit on the size of files is then an error like a full disk, not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  std::unique_ptr<cmatune::MpiMailbox> mailbox;
  ExitStatus status = ExitStatus::done;
  try {
    status = cmatune::run_program(argc, argv, mailbox);
  } catch (const std::exception& error) {
    if (!mailbox && cmatune::is_silent_rank()) return 0;
    std::fprintf(stderr, "cmatune: %s\n", error.what());
    const bool is_bad_input = dynamic_cast<const cmatune::InputError*>(&error) != nullptr;
    status = is_bad_input ? ExitStatus::bad_input : ExitStatus::failed;
  }
  if (mailbox) mailbox->close(static_cast<int>(status));
  return static_cast<int>(status);
}
