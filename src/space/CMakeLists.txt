cmatune_part(space
  SOURCES configuration_file.cpp schema.cpp space.cpp space_table.cpp
  PUBLIC cmatune_input)
