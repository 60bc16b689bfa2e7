cmatune_part(minimize
  SOURCES continuation.cpp evaluate_points.cpp evaluation_table.cpp minimization.cpp
          record_file.cpp stored_evaluations.cpp tuned_settings.cpp
  PUBLIC cmatune_master cmatune_storage)
