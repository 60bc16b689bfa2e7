cmatune_part(problems
  SOURCES measure.cpp problem.cpp objective.cpp point_evaluator.cpp
          bbob/instance.cpp bbob/legacy_random.cpp bbob/mixture.cpp bbob/suite.cpp
          user/command.cpp user/command_per_point.cpp user/function.cpp
          user/lane_adapter.cpp user/library.cpp user/retrying_function.cpp
  PUBLIC cmatune_cma cmatune_process cmatune_target
  PRIVATE Boost::headers ${CMAKE_DL_LIBS})
cmatune_kernels(cmatune_problems WIDE bbob/lane_objective.cpp)
