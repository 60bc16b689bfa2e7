cmatune_part(replay
  SOURCES case_names.cpp ioh.cpp replay.cpp trace.cpp
  PUBLIC cmatune_logs)
