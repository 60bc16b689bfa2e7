cmatune_test(study SOURCES model_check_test.cpp scoring_queue_test.cpp study_test.cpp verdict_test.cpp LIBRARIES cmatune_master)
