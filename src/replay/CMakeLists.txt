cmatune_part(replay
  SOURCES ioh.cpp replay.cpp trace.cpp
  PUBLIC cmatune_analysis
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)
