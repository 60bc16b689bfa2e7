cmatune_part(worker
  SOURCES delegation.cpp worker.cpp
  PUBLIC cmatune_study cmatune_parallel)
