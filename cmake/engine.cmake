# The engine, as objects that the libraries, the program and the tests all share.
function(add_engine_objects target)
  layer_sources(sources ${ARGN})
  if(processor STREQUAL x86)
    set(avx2_sources ${sources})
    list(FILTER avx2_sources INCLUDE REGEX "_8_lanes\\.c$")
    set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS -mavx2)
  else()
    list(FILTER sources EXCLUDE REGEX "_8_lanes\\.c$")
  endif()
  add_library(${target} OBJECT ${sources})
  target_include_directories(${target} PUBLIC include src)
  target_include_directories(${target} SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE PHYSIM_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${target} PUBLIC ${platform_libraries})
  # A project that takes physim in and names no build type would otherwise get it unoptimised.
  if(NOT top_level AND NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
    separate_arguments(release_flags UNIX_COMMAND "${CMAKE_C_FLAGS_RELEASE}")
    target_compile_options(${target} PRIVATE "$<$<STREQUAL:$<CONFIG>,>:${release_flags}>")
  endif()
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()

# An include such as "scene/scene.h" is found in the dimension's own folder, or in engine/generic.
add_engine_objects(physim_engine engine/common engine/generic/* engine/2d/*)
target_sources(physim_engine PRIVATE ${platform_sources})
target_include_directories(physim_engine PUBLIC src/engine/2d src/engine/generic)

set(names_3d ${PROJECT_BINARY_DIR}/names_3d.h)
set(write_names ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${names_3d}
                -P ${PROJECT_SOURCE_DIR}/cmake/names_3d.cmake)
execute_process(COMMAND ${write_names})
add_custom_target(physim_names_3d COMMAND ${write_names} BYPRODUCTS ${names_3d} VERBATIM)

# For what is compiled as the 3D engine is, and can so use its insides.
function(compile_as_3d target)
  add_dependencies(${target} physim_names_3d)
  target_include_directories(${target} BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/src/engine/3d
                                                      ${PROJECT_SOURCE_DIR}/src/engine/generic)
  target_compile_options(${target} PRIVATE "SHELL:-include \"${names_3d}\"")
endfunction()

add_engine_objects(physim_engine_3d engine/generic/* engine/3d/*)
compile_as_3d(physim_engine_3d)
set(engine_objects $<TARGET_OBJECTS:physim_engine> $<TARGET_OBJECTS:physim_engine_3d>)
