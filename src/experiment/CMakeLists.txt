cmatune_part(experiment
  SOURCES csv.cpp csv_header.cpp experiment.cpp extension.cpp field.cpp objective_table.cpp
          point_table.cpp problem_table.cpp settings_file.cpp settings_table.cpp space_table.cpp
          spelling.cpp toml.cpp
  PUBLIC cmatune_tuning cmatune_problems
  PRIVATE tomlplusplus::tomlplusplus)
