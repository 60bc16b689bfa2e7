cmatune_part(parallel
  SOURCES dispatcher.cpp liveness.cpp pool.cpp serve.cpp
  PUBLIC cmatune_simd Threads::Threads)

# Apart, so that a program that works on threads alone needs no MPI.
cmatune_part(mpi SOURCES launcher.cpp mpi.cpp PUBLIC cmatune_parallel PRIVATE Boost::mpi MPI::MPI_CXX)
