# The loader as physim::loader (shared) and physim::loader_static.
layer_sources(loader_sources loader)
add_library(physim_loader_objects OBJECT ${loader_sources})
target_link_libraries(physim_loader_objects PRIVATE physim_reader)
set_target_properties(physim_loader_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                       C_VISIBILITY_PRESET hidden)

# From an archive the linker takes only what the loader uses and does not define itself. The reader
# uses a few of the engine's utilities, which the engine's libraries do not export.
set(utilities "$<FILTER:$<TARGET_OBJECTS:physim_engine>,INCLUDE,/engine/common/|/geometry/outline>")
add_library(physim_loader_parts STATIC $<TARGET_OBJECTS:physim_reader>
            "$<FILTER:${utilities},EXCLUDE,/common/(method|simd|version)[.]c>") # these are its API
set_target_properties(physim_loader_parts PROPERTIES LINKER_LANGUAGE C)
add_dependencies(physim_loader_parts physim_engine)
join_objects(joined_loader physim_loader_objects $<TARGET_FILE:physim_loader_parts>)

add_library(physim_loader_static STATIC ${joined_loader})
target_link_libraries(physim_loader_static INTERFACE physim_static cjson ${mesh_libraries})
set_target_properties(physim_loader_static PROPERTIES EXPORT_NAME loader_static LINKER_LANGUAGE C)

add_library(physim_loader_shared SHARED $<TARGET_OBJECTS:physim_loader_objects>)
target_link_libraries(physim_loader_shared PUBLIC physim_shared
                      PRIVATE physim_loader_parts cjson ${mesh_libraries} Threads::Threads m)
set_target_properties(physim_loader_shared PROPERTIES EXPORT_NAME loader LINKER_LANGUAGE C
                      VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH $ORIGIN)

set_target_properties(physim_loader_shared physim_loader_static PROPERTIES OUTPUT_NAME physim_loader)
add_library(physim::loader ALIAS physim_loader_shared)
add_library(physim::loader_static ALIAS physim_loader_static)
