# The engine as physim::physim (shared) and physim::static. Both export only the public API.

# Hidden names in an archive would still clash with a user's own. Once a target's objects are joined
# into one, with what they need of any archives that follow, those names can be made local.
function(join_objects variable target)
  set(joined ${PROJECT_BINARY_DIR}/${target}_joined.o)
  add_custom_command(
    OUTPUT ${joined}
    COMMAND ${CMAKE_LINKER} -r -o ${joined} $<TARGET_OBJECTS:${target}> ${ARGN}
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined}
    DEPENDS ${target} $<TARGET_OBJECTS:${target}> ${ARGN}
    COMMENT "Joining the objects of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${variable} ${joined} PARENT_SCOPE)
endfunction()

if(WIN32 OR wasm)
  include(cmake/port_libraries.cmake)
else()
  add_library(physim_shared SHARED ${engine_objects})
  # The API only grows, so the number in the library's name stays.
  set_target_properties(physim_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
  join_objects(joined_engine physim_engine $<TARGET_OBJECTS:physim_engine_3d>)
  add_library(physim_static STATIC ${joined_engine})
  add_dependencies(physim_static physim_engine_3d)
endif()
target_link_libraries(physim_shared PRIVATE ${platform_libraries})
target_link_libraries(physim_static INTERFACE ${platform_libraries})
set_target_properties(physim_shared PROPERTIES EXPORT_NAME physim)
set_target_properties(physim_static PROPERTIES EXPORT_NAME static)

foreach(library physim_shared physim_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME physim LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
if(NOT wasm)
  add_library(physim::physim ALIAS physim_shared)
endif()
add_library(physim::static ALIAS physim_static)
