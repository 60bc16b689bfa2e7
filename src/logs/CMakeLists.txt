cmatune_part(logs
  SOURCES coco_reader.cpp coco_writer.cpp data_file.cpp ioh_reader.cpp ioh_writer.cpp log_folder.cpp
          log_lines.cpp optimiser_log.cpp
  PUBLIC cmatune_analysis
  PRIVATE Boost::headers nlohmann_json::nlohmann_json)
