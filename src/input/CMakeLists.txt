cmatune_part(input
  SOURCES csv.cpp field.cpp point_table.cpp spelling.cpp toml.cpp
  PUBLIC cmatune_base
  PRIVATE tomlplusplus::tomlplusplus)
