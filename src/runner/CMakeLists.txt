cmatune_part(runner
  SOURCES arguments.cpp calls.cpp cost_scale.cpp parameter_table.cpp problem_table.cpp
          runner_cases.cpp runner_scorer.cpp runner_target.cpp
  PUBLIC cmatune_process cmatune_tuning
  PRIVATE Boost::headers)
