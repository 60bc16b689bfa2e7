cmatune_test(benchmark
  SOURCES runtimes_test.cpp
  LIBRARIES cmatune_benchmark)

# They use the Python and the helpers of the analyses' tests.
get_directory_property(python DIRECTORY ../analysis DEFINITION python)
foreach(name IN ITEMS job figures logs outputs page)
  add_test(NAME Benchmark.${name} COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(Benchmark.${name} PROPERTIES LABELS benchmark TIMEOUT 300
    ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/analysis
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:$<TARGET_FILE_DIR:cmatune>)
endforeach()
