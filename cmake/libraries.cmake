# The engine as physim::physim (shared) and physim::static. Both export only the public API.
add_library(physim_shared SHARED $<TARGET_OBJECTS:physim_engine>)
target_link_libraries(physim_shared PRIVATE Threads::Threads m)
# The API only grows, so the number in the library's name stays.
set_target_properties(physim_shared PROPERTIES EXPORT_NAME physim VERSION ${PROJECT_VERSION}
                                               SOVERSION 0)

# Hidden names in an archive would still clash with a user's own. Once the objects are joined into
# one, those names can be made local.
set(joined_object ${PROJECT_BINARY_DIR}/physim_joined.o)
add_custom_command(
  OUTPUT ${joined_object}
  COMMAND ${CMAKE_LINKER} -r -o ${joined_object} $<TARGET_OBJECTS:physim_engine>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined_object}
  DEPENDS physim_engine $<TARGET_OBJECTS:physim_engine>
  COMMENT "Joining the engine's objects"
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(physim_static STATIC ${joined_object})
target_link_libraries(physim_static INTERFACE Threads::Threads m)
set_target_properties(physim_static PROPERTIES EXPORT_NAME static)

foreach(library physim_shared physim_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME physim LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()
add_library(physim::physim ALIAS physim_shared)
add_library(physim::static ALIAS physim_static)
