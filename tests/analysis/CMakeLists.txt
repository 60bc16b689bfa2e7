cmatune_test(analysis
  SOURCES curves_test.cpp explanation_test.cpp plot_test.cpp record_answer_test.cpp
          statistics_test.cpp
  LIBRARIES cmatune_analysis cmatune_minimize)

# These read the files with h5py and pandas, as users do. The first Python on the path may lack them.
find_program(path_python python3)
set(python /usr/bin/python3)
execute_process(COMMAND ${path_python} -c "import h5py, pandas" RESULT_VARIABLE failed ERROR_QUIET)
if(NOT failed)
  set(python ${path_python})
endif()
foreach(name IN ITEMS additions report page record explain export damage format_1 reading_results
    verdict)
  add_test(NAME Analysis.${name} COMMAND ${python} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(Analysis.${name} PROPERTIES LABELS analysis TIMEOUT 300
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:$<TARGET_FILE_DIR:cmatune>)
endforeach()
