# The engine, as objects that the libraries, the program and the tests all share.
layer_sources(engine_sources engine/common engine/generic engine/2d/*)
set(avx2_source ${PROJECT_SOURCE_DIR}/src/engine/2d/solver/kernels_8_lanes.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set_source_files_properties(${avx2_source} PROPERTIES COMPILE_OPTIONS -mavx2)
else()
  list(REMOVE_ITEM engine_sources ${avx2_source})
endif()
add_library(physim_engine OBJECT ${engine_sources})
# engine/generic takes its "twist.h" from the dimension that it is compiled for.
target_include_directories(physim_engine PUBLIC include src src/engine/2d/math)
target_include_directories(physim_engine SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_compile_definitions(physim_engine PRIVATE PHYSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(physim_engine PUBLIC Threads::Threads m)
# A project that takes physim in and names no build type would otherwise get it unoptimised.
if(NOT top_level AND NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
  separate_arguments(release_flags UNIX_COMMAND "${CMAKE_C_FLAGS_RELEASE}")
  target_compile_options(physim_engine PRIVATE "$<$<STREQUAL:$<CONFIG>,>:${release_flags}>")
endif()
set_target_properties(physim_engine PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               C_VISIBILITY_PRESET hidden)
