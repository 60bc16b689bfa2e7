cmatune_test(library SOURCES library_test.cpp tuned_settings_test.cpp LIBRARIES cmatune::tuner)

# Built here only for the compiler's warnings and the linter. tests/jobs builds and runs them as
# their users would.
add_library(example_sources OBJECT
  consumer/optimize.cpp
  consumer/tune.cpp
  ${PROJECT_SOURCE_DIR}/jobs/servo/servo_command.cpp
  ${PROJECT_SOURCE_DIR}/jobs/servo/servo_library.cpp)
target_link_libraries(example_sources PRIVATE cmatune::tuner)
target_compile_options(example_sources PRIVATE -O0)
set_target_properties(example_sources PROPERTIES UNITY_BUILD OFF)
