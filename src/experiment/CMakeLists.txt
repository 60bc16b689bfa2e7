cmatune_part(experiment
  SOURCES experiment.cpp extension.cpp
  PUBLIC cmatune_tuning cmatune_cma_target cmatune_runner)
