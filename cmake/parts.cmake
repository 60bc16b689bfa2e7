# cmatune_part(<name> SOURCES ... [PUBLIC libraries...] [PRIVATE libraries...])
# Makes the static library cmatune_<name>.
function(cmatune_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(cmatune_${name} STATIC ${arg_SOURCES})
  target_include_directories(cmatune_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(cmatune_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# cmatune_kernels(<target> WIDE|ONE_LANE|EVERY|PORTABLE <sources...>)
# Compiles the sources once per instruction set and adds them to the target. No -m flag is used:
# simd/lanes.hpp switches the instruction set for kernel functions alone, so that baseline code can
# never be linked to an AVX copy of a shared inline function.
function(cmatune_kernels target width)
  set(kernels PORTABLE)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    if(width MATCHES "WIDE|EVERY")
      list(APPEND kernels AVX2 AVX512)
    endif()
    if(width MATCHES "ONE_LANE|EVERY")
      list(APPEND kernels SCALAR_FMA)
    endif()
  endif()
  foreach(kernel IN LISTS kernels)
    string(TOLOWER "${target}_${width}_${kernel}" objects)
    add_library(${objects} OBJECT ${ARGN})
    target_include_directories(${objects} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${objects} PRIVATE CMATUNE_KERNEL_${kernel})
    target_link_libraries(${objects} PRIVATE hwy::hwy fmt::fmt Boost::headers)
    # Lanes are read both as vectors and as arrays of doubles.
    target_compile_options(${objects} PRIVATE -fno-strict-aliasing -Wno-psabi)
    if(NOT CMATUNE_SANITIZE AND NOT kernel STREQUAL "PORTABLE")
      target_compile_options(${objects} PRIVATE $<$<CONFIG:Release>:-O3>)
    endif()
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()
