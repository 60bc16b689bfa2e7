cmatune_test(parallel
  SOURCES dispatcher_test.cpp liveness_test.cpp pool_test.cpp
  LIBRARIES cmatune_parallel GTest::gmock)
