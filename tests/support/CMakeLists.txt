add_library(test_support STATIC folder.cpp random_settings.cpp reference.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test_support PUBLIC CMATUNE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC cmatune_cma_target GTest::gmock)
