# Adapters that run a scenario on other engines. Each is built if its engine is installed.
enable_language(CXX)

add_library(peer OBJECT peer.c)
target_link_libraries(peer PUBLIC physim_tool)
add_library(peer_plane OBJECT plane.c)
target_link_libraries(peer_plane PUBLIC physim_tool)

# Both versions call their package and their target box2d, so only one is found as a package.
find_package(box2d 3 CONFIG QUIET)
if(box2d_FOUND)
  add_executable(peer-box2d3 box2d3.c)
  target_link_libraries(peer-box2d3 PRIVATE peer peer_plane box2d::box2d)
else()
  message(STATUS "No Box2D 3, so no peer-box2d3; CMAKE_PREFIX_PATH says where to look")
endif()

find_path(BOX2D24_INCLUDE_DIR box2d/b2_world.h)
find_library(BOX2D24_LIBRARY box2d HINTS ${BOX2D24_INCLUDE_DIR}/../lib NO_CMAKE_PATH)
if(BOX2D24_INCLUDE_DIR AND BOX2D24_LIBRARY)
  add_executable(peer-box2d24 box2d24.cpp)
  target_include_directories(peer-box2d24 SYSTEM PRIVATE ${BOX2D24_INCLUDE_DIR})
  target_link_libraries(peer-box2d24 PRIVATE peer peer_plane ${BOX2D24_LIBRARY})
  # physim's own headers are C, with its compound literals.
  target_compile_options(peer-box2d24 PRIVATE -Wno-pedantic -Wno-missing-field-initializers)
else()
  message(STATUS "No Box2D 2.4, so no peer-box2d24")
endif()

find_package(box3d CONFIG QUIET)
if(box3d_FOUND)
  add_executable(peer-box3d box3d.c box3d_shapes.c box3d_joints.c)
  target_link_libraries(peer-box3d PRIVATE peer box3d::box3d)
else()
  message(STATUS "No Box3D, so no peer-box3d; CMAKE_PREFIX_PATH says where to look")
endif()
