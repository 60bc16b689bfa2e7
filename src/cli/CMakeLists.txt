cmatune_part(cli
  SOURCES
    analysis_options.cpp
    benchmark.cpp
    command.cpp
    command_line.cpp
    evaluate.cpp
    explain.cpp
    export.cpp
    job_host.cpp
    minimize.cpp
    minimize_settings.cpp
    progress.cpp
    report.cpp
    row_feed.cpp
    score.cpp
    show.cpp
    stopping.cpp
    summary_json.cpp
    summary_text.cpp
    tune.cpp
    tuner_tables.cpp
  PUBLIC
    cmatune_benchmark
    cmatune_minimize
    cmatune_mpi
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(cmatune_cli PRIVATE CMATUNE_VERSION="${PROJECT_VERSION}")
# It runs once, for microseconds, and takes twice as long to compile with optimisation.
set_property(SOURCE command_line.cpp PROPERTY COMPILE_OPTIONS -O0)

add_executable(cmatune main.cpp)
target_link_libraries(cmatune PRIVATE cmatune_cli)
set_target_properties(cmatune PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
