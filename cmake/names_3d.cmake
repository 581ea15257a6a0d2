# Writes OUTPUT, the header that comes first in each of the 3D engine's sources. engine/generic is
# compiled once for each dimension and uses the 2D API's names, so this gives the 3D copy its own.
# With OWNER, a folder that has a generic and a 3d of its own, it does so for the functions there.
include(${CMAKE_CURRENT_LIST_DIR}/names.cmake)

if(OWNER)
  external_names_in(private ${OWNER}/generic/*.h ${OWNER}/3d/*.h)
  get_filename_component(owner ${OWNER} NAME)
  set(suffix _${owner}_3d)
else()
  names_in(public "[Pp]hysim3[A-Za-z_]+" ${ROOT}/include/physim/3d/*.h)
  external_names_in(private ${ROOT}/src/engine/generic/*/*.h ${ROOT}/src/engine/3d/*/*.h)
  set(suffix _3d)
  set(text "#include \"physim/physim.h\"\n#include \"physim/physim3d.h\"\n")
endif()

foreach(name IN LISTS public)
  string(REPLACE "hysim3" "hysim" flat ${name})
  string(APPEND text "#define ${flat} ${name}\n")
endforeach()
foreach(name IN LISTS private)
  string(APPEND text "#define ${name} ${name}${suffix}\n")
endforeach()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "${text}")
