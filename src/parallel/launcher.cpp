#include "parallel/launcher.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "base/text.hpp"
#include "cmatune/error.hpp"
#include "parallel/pool.hpp"

namespace cmatune {
namespace {

std::string_view variable(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? "" : text;
}

std::optional<int> number_in(const char* name) {
  const std::optional<double> number = parse_number(variable(name));
  if (!number || !(*number >= 0 && *number < 1e9)) return std::nullopt;
  return static_cast<int>(*number);
}

// `srun --pty` gives the terminal to task 0, so the other tasks never see what is typed. A shell at
// a terminal starts each command in a new process group; a wrapper script stays in the task's.
bool is_typed_in_srun_shell() {
  return number_in("SLURM_PTY_PORT") && number_in("SLURM_PROCID").value_or(0) == 0 &&
         number_in("SLURM_TASK_PID") != getpgrp();
}

// mpirun comes first, since it may itself run in a task of srun, whose variables it passes on.
std::optional<Launched> read_launcher_variables() {
  if (const auto rank = number_in("OMPI_COMM_WORLD_RANK")) {
    return Launched{*rank, number_in("OMPI_COMM_WORLD_SIZE")};
  }
  if (is_typed_in_srun_shell()) return std::nullopt;
  if (const auto rank = number_in("PMIX_RANK")) {
    const bool by_srun = variable("PMIX_NAMESPACE").starts_with("slurm.");
    return Launched{*rank, by_srun ? number_in("SLURM_STEP_NUM_TASKS") : std::nullopt};
  }
  if (const auto rank = number_in("PMI_RANK")) return Launched{*rank, number_in("PMI_SIZE")};
  return std::nullopt;
}

}  // namespace

std::optional<Launched> launched() {
  const std::optional<Launched> as = read_launcher_variables();
  return as && as->ranks == 1 ? std::nullopt : as;
}

bool is_stray_srun_task() {
  const int tasks = number_in("SLURM_STEP_NUM_TASKS").value_or(1);
  if (tasks == 1 || read_launcher_variables() || is_typed_in_srun_shell()) return false;
  if (number_in("SLURM_PROCID").value_or(0) != 0) return true;
  throw InputError(
      fmt::format("srun started {} tasks without MPI; use srun --mpi=pmix, or mpirun. If each task "
                  "is meant to be a job of its own, unset SLURM_STEP_NUM_TASKS",
                  tasks));
}

void check_mpi_joined(const Launched& as, int mpi_ranks) {
  if (mpi_ranks > 1 || as.ranks.value_or(as.rank + 1) == 1) return;
  throw InputError(fmt::format(
      "the launcher started this as rank {}{}, but MPI found no other rank, so each would run the "
      "whole job. This MPI does not speak the launcher's protocol (PMI or PMIx); use srun "
      "--mpi=pmix, or the mpirun of the MPI that cmatune was built with",
      as.rank, as.ranks ? fmt::format(" of {}", *as.ranks) : ""));
}

bool ranks_share_one_machine() {
  const std::optional<int> ranks = number_in("OMPI_COMM_WORLD_SIZE");
  return ranks && ranks == number_in("OMPI_COMM_WORLD_LOCAL_SIZE");
}

// Not every SLURM binds a job to the cores that it grants.
int granted_cores() {
  const int cores = available_cores();
  return std::clamp(number_in("SLURM_CPUS_ON_NODE").value_or(cores), 1, cores);
}

}  // namespace cmatune
