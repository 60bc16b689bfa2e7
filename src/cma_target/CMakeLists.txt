cmatune_part(cma_target
  SOURCES auto_configuration.cpp
          cma_cases.cpp cma_target.cpp csv_header.cpp measures.cpp named_spaces.cpp objective_table.cpp
          pilot.cpp pilot_targets.cpp pooled_cases.cpp problem_table.cpp
          rehearsal.cpp settings_table.cpp
  PUBLIC cmatune_scoring)
