// What mpirun or srun has told this process through its environment, before MPI starts.
#pragma once

#include <optional>

namespace cmatune {

struct Launched {
  int rank = 0;
  std::optional<int> ranks;  ///< Not every launcher tells.
};

/// Empty if the process is alone: without a launcher, as a launcher's only task, or as a command in
/// the shell of `srun --pty`. MPI is then best left alone. It would take 0.3 s to start and need
/// ssh, and a launcher lets each of its tasks start MPI only once.
std::optional<Launched> launched();

/// Throws InputError, on one task, if srun started several tasks that cannot reach each other.
/// True on its other tasks, which should just end.
bool is_stray_srun_task();

/// Throws InputError if MPI has found no other rank, though the launcher started several. An MPI
/// that starts alone rewrites the environment, so `as` must be from before.
void check_mpi_joined(const Launched& as, int mpi_ranks);

/// Whether mpirun has put all ranks on this machine.
bool ranks_share_one_machine();

/// The cores that a process which is alone may use.
int granted_cores();

}  // namespace cmatune
