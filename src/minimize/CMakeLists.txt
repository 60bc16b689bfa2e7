cmatune_part(minimize
  SOURCES continuation.cpp evaluate_points.cpp evaluation_table.cpp minimization.cpp
          record_file.cpp record_journal.cpp stored_evaluations.cpp tuned_settings.cpp
          report/answer.cpp report/exports.cpp report/figures.cpp report/page.cpp
          report/record.cpp report/summary.cpp
  PUBLIC cmatune_analysis cmatune_master cmatune_storage
  PRIVATE nlohmann_json::nlohmann_json)
