# What the program and the loader share: reading a scenario, building its world and playing it.
find_package(cJSON CONFIG REQUIRED)

# Assimp is loaded when a mesh file is first read, so building takes only its headers.
find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h REQUIRED)
find_library(ASSIMP_LIBRARY assimp)
get_filename_component(assimp_file ${ASSIMP_LIBRARY} REALPATH)
set(assimp_major 5)
if(assimp_file MATCHES "\\.so\\.([0-9]+)")
  set(assimp_major ${CMAKE_MATCH_1})
endif()
set(mesh_libraries ${CMAKE_DL_LIBS})
if(CMAKE_C_FLAGS MATCHES "-fsanitize=")
  # A sanitizer can follow C++ exceptions only if their library is there from the start.
  list(APPEND mesh_libraries -Wl,--push-state,--no-as-needed,-l:libstdc++.so.6,--pop-state)
endif()

layer_sources(reader_sources tool/support tool/scenario)
file(GLOB playing_sources CONFIGURE_DEPENDS src/tool/run/build*.c src/tool/run/playback*.c
     src/tool/run/touches.c src/tool/run/hash.c)
list(APPEND reader_sources ${playing_sources})
add_library(physim_reader OBJECT ${reader_sources})
target_link_libraries(physim_reader PUBLIC physim_engine cjson ${mesh_libraries})
target_include_directories(physim_reader SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
set_source_files_properties(src/tool/support/assimp.c PROPERTIES
                            COMPILE_DEFINITIONS ASSIMP_SONAME="libassimp.so.${assimp_major}")
set_target_properties(physim_reader PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               C_VISIBILITY_PRESET hidden)
