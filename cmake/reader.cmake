# What the program and the loader share: reading a scenario, building its world and playing it.
find_package(cJSON CONFIG REQUIRED)

layer_sources(reader_sources tool/support tool/scenario)
file(GLOB playing_sources CONFIGURE_DEPENDS src/tool/run/build*.c src/tool/run/playback*.c
     src/tool/run/touches.c src/tool/run/hash.c)
list(APPEND reader_sources ${playing_sources})
add_library(physim_reader OBJECT ${reader_sources})
target_link_libraries(physim_reader PUBLIC physim_engine cjson)
set_target_properties(physim_reader PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               C_VISIBILITY_PRESET hidden)
