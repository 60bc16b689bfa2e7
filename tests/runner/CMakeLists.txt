cmatune_test(runner
  SOURCES cost_scale_test.cpp parameters_test.cpp
  LIBRARIES cmatune_experiment)
