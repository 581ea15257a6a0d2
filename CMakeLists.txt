cmake_minimum_required(VERSION 3.18)
project(physim VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Deterministic 2D rigid-body simulator and benchmarking tool")

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(top_level ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  set(top_level OFF)
endif()

option(PHYSIM_TOOL "Build the physim program" ${top_level})
option(PHYSIM_INSTALL "Add the rules for installing" ${top_level})
option(PHYSIM_TESTS "Build the tests" OFF)
option(PHYSIM_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

# Fused multiply-add would change results, and compilers use it unless told not to.
add_compile_options(-ffp-contract=off -fno-math-errno)
# GCC 12's vectoriser fuses a rotation even then, if -march allows it.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  add_compile_options(-mno-fma -mno-fma4 -mno-avx512f)
elseif(CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_compile_options(-fno-tree-vectorize)
endif()
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla -Wformat=2 -Wundef
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(CMAKE_C_COMPILER_ID MATCHES Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 14)
  # The engine joins tests with & and | where a branch would cost more than the tests.
  add_compile_options(-Wno-bitwise-instead-of-logical)
endif()
if(PHYSIM_WERROR)
  add_compile_options(-Werror)
endif()
add_compile_definitions(_XOPEN_SOURCE=700)
# With GCC for Arm, xxHash 0.8.1 otherwise reads its input through pointers that break aliasing.
add_compile_definitions(XXH_FORCE_MEMORY_ACCESS=0)

find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Sets `variable` to the C files of the named folders of src/.
function(layer_sources variable)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

include(cmake/engine.cmake)
include(cmake/libraries.cmake)
if(PHYSIM_TOOL)
  include(cmake/tool.cmake)
  add_executable(bench_rollback EXCLUDE_FROM_ALL bench/rollback.c)
  target_link_libraries(bench_rollback PRIVATE physim_tool)
endif()
if(PHYSIM_INSTALL)
  include(cmake/install.cmake)
endif()
if(PHYSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
option(PHYSIM_PEERS "Build the adapters for other engines in bench/peers" OFF)
if(PHYSIM_PEERS)
  add_subdirectory(bench/peers)
endif()
