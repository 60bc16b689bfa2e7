cmatune_test(cma
  SOURCES driver.cpp local_search_test.cpp margin_test.cpp minimizer_test.cpp modules_test.cpp obstacles_test.cpp quadratics.cpp parameters_test.cpp restarts_test.cpp
    sampling_test.cpp surrogate_test.cpp update_test.cpp
  LIBRARIES cmatune_tuning Eigen3::Eigen)
