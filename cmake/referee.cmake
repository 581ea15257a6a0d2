# The referee, once for each dimension. An include such as "space.h" is found in the dimension's
# own folder. Code that uses its insides gets the 2D ones, unless it is compiled as below.
set(referee_dir ${PROJECT_SOURCE_DIR}/src/tool/referee)
layer_sources(referee_sources tool/referee/generic tool/referee/2d)
target_sources(physim_tool PRIVATE ${referee_sources})
target_include_directories(physim_tool PUBLIC ${referee_dir}/2d)

set(referee_names ${PROJECT_BINARY_DIR}/referee_names_3d.h)
set(write_referee_names ${CMAKE_COMMAND} -DOWNER=${referee_dir} -DOUTPUT=${referee_names}
                        -P ${PROJECT_SOURCE_DIR}/cmake/names_3d.cmake)
execute_process(COMMAND ${write_referee_names})
add_custom_target(physim_referee_names COMMAND ${write_referee_names} BYPRODUCTS ${referee_names}
                  VERBATIM)

function(compile_as_3d_referee target)
  add_dependencies(${target} physim_referee_names)
  target_include_directories(${target} BEFORE PRIVATE ${referee_dir}/3d)
  target_compile_options(${target} PRIVATE "SHELL:-include \"${referee_names}\"")
endfunction()

layer_sources(referee_sources tool/referee/generic tool/referee/3d)
add_library(physim_referee_3d OBJECT ${referee_sources})
target_include_directories(physim_referee_3d PRIVATE include src)
compile_as_3d_referee(physim_referee_3d)
target_sources(physim_tool PRIVATE $<TARGET_OBJECTS:physim_referee_3d>)
