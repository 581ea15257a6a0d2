# The tool's layers, with the engine's objects, and the program on top.
# For Tiled maps.
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

layer_sources(tool_sources tool/*)
list(FILTER tool_sources EXCLUDE REGEX "/src/tool/cli/[^/]*$")
list(REMOVE_ITEM tool_sources ${reader_sources})
add_library(physim_tool STATIC ${tool_sources} $<TARGET_OBJECTS:physim_reader>)
include(cmake/page.cmake)
include(cmake/referee.cmake)
target_link_libraries(physim_tool PUBLIC physim_engine physim_engine_3d cjson ${mesh_libraries}
                      ZLIB::ZLIB EXPAT::EXPAT ${ZSTD_LIBRARY})
target_include_directories(physim_tool SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})

layer_sources(cli_sources tool/cli)
if(cli_sources)
  add_executable(physim_cli ${cli_sources})
  target_link_libraries(physim_cli PRIVATE physim_tool)
  set_target_properties(physim_cli PROPERTIES OUTPUT_NAME physim)
endif()
