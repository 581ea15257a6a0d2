# The tool's layers, with the engine's objects, and the program on top.
find_package(cJSON CONFIG REQUIRED)

layer_sources(tool_sources support scenario import trace referee run batch report)
add_library(physim_tool STATIC ${tool_sources})
target_link_libraries(physim_tool PUBLIC physim_engine cjson)
include(cmake/page.cmake)

layer_sources(cli_sources cli)
if(cli_sources)
  add_executable(physim_cli ${cli_sources})
  target_link_libraries(physim_cli PRIVATE physim_tool)
  set_target_properties(physim_cli PROPERTIES OUTPUT_NAME physim)
endif()
