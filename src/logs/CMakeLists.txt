cmatune_part(logs
  SOURCES ioh_writer.cpp optimiser_log.cpp
  PUBLIC cmatune_analysis
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)
