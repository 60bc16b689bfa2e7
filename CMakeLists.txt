cmake_minimum_required(VERSION 3.22)
# FindHDF5 needs C.
project(cmatune VERSION 0.2.0 DESCRIPTION "Tunes CMA-ES for your problems" LANGUAGES C CXX)

option(CMATUNE_TESTS "Build the tests and benchmarks" OFF)
option(CMATUNE_WERROR "Treat compiler warnings as errors" OFF)
option(CMATUNE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/parts.cmake)

# Each part depends only on parts above it.
add_subdirectory(src/base)
add_subdirectory(src/simd)
add_subdirectory(src/cma)
add_subdirectory(src/problems)
add_subdirectory(src/scoring)
add_subdirectory(src/tuning)
add_subdirectory(src/experiment)
add_subdirectory(src/parallel)
add_subdirectory(src/study)
add_subdirectory(src/storage)
add_subdirectory(src/library)
add_subdirectory(src/analysis)
add_subdirectory(src/cli)

include(cmake/install.cmake)

if(CMATUNE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
