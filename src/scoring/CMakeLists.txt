cmatune_part(scoring
  SOURCES run_queue.cpp scorer.cpp
  PUBLIC cmatune_problems)
cmatune_kernels(cmatune_scoring WIDE kernel/scorer.cpp)
