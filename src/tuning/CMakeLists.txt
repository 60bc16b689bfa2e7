cmatune_part(tuning
  SOURCES cmawm.cpp coordinates.cpp full_runs_tuner.cpp local.cpp neighbours.cpp random_search.cpp
          smac.cpp tpe.cpp tuner.cpp
          models/features.cpp models/forest.cpp models/improvement_search.cpp models/parzen.cpp
          models/split_finder.cpp
          race/basis.cpp race/final.cpp race/normal_equations.cpp race/population.cpp
          race/prior.cpp race/race.cpp race/regression.cpp race/schedule.cpp race/surface.cpp
  PUBLIC cmatune_cma cmatune_target
  PRIVATE Boost::headers)
cmatune_kernels(cmatune_tuning WIDE models/kernels.cpp race/strip.cpp)
