find_package(benchmark CONFIG REQUIRED)

add_executable(scoring_benchmark scoring_benchmark.cpp)
target_link_libraries(scoring_benchmark PRIVATE cmatune_scoring test_support benchmark::benchmark)

add_executable(bbob_benchmark bbob_benchmark.cpp)
target_link_libraries(bbob_benchmark PRIVATE cmatune_problems benchmark::benchmark)

add_executable(tuner_benchmark tuner_benchmark.cpp)
target_link_libraries(tuner_benchmark PRIVATE cmatune_experiment benchmark::benchmark)

add_executable(scaling_benchmark scaling_benchmark.cpp)
target_link_libraries(scaling_benchmark PRIVATE cmatune_master cmatune_storage cmatune_mpi)

add_library(sphere_library MODULE sphere.cpp)
add_executable(sphere_command sphere.cpp)
target_include_directories(sphere_library PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(sphere_command PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_executable(objective_benchmark objective_benchmark.cpp)
target_link_libraries(objective_benchmark PRIVATE cmatune::optimizer cmatune_scoring benchmark::benchmark)
target_compile_definitions(objective_benchmark PRIVATE
  SPHERE_LIBRARY="$<TARGET_FILE:sphere_library>" SPHERE_COMMAND="$<TARGET_FILE:sphere_command>")
add_dependencies(objective_benchmark sphere_library sphere_command)
