# What scripts/matrix runs on a port. Only the replay and examples/resume.c are built for it.
set(here ${CMAKE_CURRENT_LIST_DIR})

# Adds a source to a program once for each dimension.
function(add_for_both_dimensions program source)
  foreach(dimension 2d 3d)
    add_library(${program}_${dimension} OBJECT EXCLUDE_FROM_ALL ${source})
    target_include_directories(${program}_${dimension} PRIVATE include src)
    target_sources(${program} PRIVATE $<TARGET_OBJECTS:${program}_${dimension}>)
  endforeach()
  target_include_directories(${program}_2d PRIVATE src/engine/2d)
  compile_as_3d(${program}_3d)
endfunction()

add_executable(port_replay EXCLUDE_FROM_ALL ${here}/replay_main.c ${here}/tape.c)
add_for_both_dimensions(port_replay ${here}/replay.c)
add_executable(port_resume EXCLUDE_FROM_ALL examples/resume.c)
# On Windows, one of them tries each kind of library.
target_link_libraries(port_replay PRIVATE $<IF:$<BOOL:${WIN32}>,physim::physim,physim::static>)
target_link_libraries(port_resume PRIVATE physim::static)

if(PHYSIM_TOOL)
  add_executable(port_record EXCLUDE_FROM_ALL ${here}/record_main.c ${here}/tape.c
                 $<TARGET_OBJECTS:physim_cli>)
  add_dependencies(port_record physim_cli)
  add_for_both_dimensions(port_record ${here}/record.c)
  target_link_libraries(port_record PRIVATE physim_tool)
  target_link_options(port_record PRIVATE LINKER:--wrap=hasher_step)
  file(READ ${here}/calls.h plain)
  file(READ ${here}/record.c others)
  string(REGEX MATCHALL "[A-Z]\\(physim_[a-z_]+," calls "${plain}${others}")
  list(TRANSFORM calls REPLACE ".*physim_(.*)," "LINKER:--wrap=physim_\\1,--wrap=physim3_\\1")
  target_link_options(port_record PRIVATE ${calls})
endif()
