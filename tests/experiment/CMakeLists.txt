cmatune_test(experiment
  SOURCES auto_test.cpp experiment_test.cpp extension_test.cpp
          settings_table_test.cpp space_table_test.cpp
  LIBRARIES cmatune_experiment)
