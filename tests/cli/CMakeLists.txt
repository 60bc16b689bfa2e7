cmatune_test(cli
  SOURCES
    command_test.cpp
    edited_model_test.cpp
    evaluate_test.cpp
    failed_points_test.cpp
    flush_watch_test.cpp
    file_system_test.cpp
    launcher_test.cpp
    many_instances_test.cpp
    minimize_answer_test.cpp
    minimize_record_test.cpp
    minimize_test.cpp
    objective_failure_test.cpp
    objective_test.cpp
    program.cpp
    ranks_test.cpp
    runner_test.cpp
    score_test.cpp
    tune_test.cpp
    verdict_test.cpp
  LIBRARIES cmatune_cli cmatune_problems)
target_compile_definitions(test_cli PRIVATE CMATUNE_PROGRAM="$<TARGET_FILE:cmatune>")
add_dependencies(test_cli cmatune)

add_library(test_objective MODULE objective_library.cpp)
target_link_libraries(test_objective PRIVATE cmatune_problems)
target_compile_definitions(test_cli PRIVATE CMATUNE_OBJECTIVE="$<TARGET_FILE:test_objective>")
add_dependencies(test_cli test_objective)
