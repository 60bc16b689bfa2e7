cmatune_part(benchmark
  SOURCES export.cpp job/benchmark.cpp job/benchmark_file.cpp job/benchmark_sets.cpp
          job/job.cpp job/stored_benchmark.cpp
          report/benchmark_report.cpp report/ecdf_figures.cpp report/scaling_figures.cpp
          report/tables.cpp runtimes/best_2009.cpp runtimes/ert_table.cpp runtimes/restarts.cpp
          runtimes/runtimes.cpp runtimes/shares.cpp summary/json.cpp summary/text.cpp
  PUBLIC cmatune_replay
  PRIVATE nlohmann_json::nlohmann_json)
