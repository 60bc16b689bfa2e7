cmatune_test(storage SOURCES journal_test.cpp record_file_test.cpp store_test.cpp LIBRARIES cmatune_master cmatune_storage)
