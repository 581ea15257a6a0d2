# The two libraries for Windows or WebAssembly, whose linkers are told what to export.
include(cmake/names.cmake)
set(engine ${PROJECT_SOURCE_DIR}/src/engine)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/physim/*.h ${engine}/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
file(GLOB_RECURSE public_headers include/physim/*.h)
list(FILTER public_headers EXCLUDE REGEX "/loader\\.h$")
external_names_in(exports ${public_headers})

# Names in these archives cannot be made local, so they get a prefix that no user's will have.
external_names_in(common ${engine}/common/*.h ${engine}/common/*/*.h)
external_names_in(plane ${engine}/generic/*/*.h ${engine}/2d/*/*.h)
external_names_in(space ${engine}/generic/*/*.h ${engine}/3d/*/*.h)
list(TRANSFORM space APPEND _3d)
function(prefix_names target)
  list(TRANSFORM ARGN REPLACE "(.+)" "#define \\1 physim_private_\\1\n" OUTPUT_VARIABLE lines)
  string(CONCAT text ${lines})
  file(CONFIGURE OUTPUT ${target}_names.h CONTENT "${text}")
  target_compile_options(${target} PRIVATE "SHELL:-include \"${PROJECT_BINARY_DIR}/${target}_names.h\"")
endfunction()
prefix_names(physim_engine ${common} ${plane})
prefix_names(physim_engine_3d ${common} ${space})
add_library(physim_static STATIC ${engine_objects})

if(WIN32)
  # MSVC's users make their import library from this file.
  list(JOIN exports "\n" lines)
  file(CONFIGURE OUTPUT physim.def CONTENT "LIBRARY physim.dll\nEXPORTS\n${lines}\n")
  add_library(physim_shared SHARED ${engine_objects} ${PROJECT_BINARY_DIR}/physim.def)
  set_target_properties(physim_shared PROPERTIES PREFIX "")
  target_link_options(physim_shared PRIVATE -static-libgcc)
else()
  # The default of 64 kB would be overrun in silence. Below the data, an overrun is a trap.
  set(stack LINKER:-z,stack-size=1048576,--stack-first)
  target_link_options(physim_static INTERFACE ${stack})
  # A module with no `main`, for JavaScript to call.
  add_executable(physim_shared ${engine_objects})
  list(APPEND exports aligned_alloc free)
  list(TRANSFORM exports PREPEND LINKER:--export=)
  target_link_options(physim_shared PRIVATE -mexec-model=reactor ${stack} ${exports}
                      $<$<CONFIG:Release>:LINKER:--strip-all>)
endif()
