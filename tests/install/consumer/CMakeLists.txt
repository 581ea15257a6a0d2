# A user's project: it finds an installed physim, or fetches the repository PHYSIM_URL.
cmake_minimum_required(VERSION 3.18)
project(consumer C)

if(PHYSIM_URL)
  include(FetchContent)
  FetchContent_Declare(physim GIT_REPOSITORY ${PHYSIM_URL} GIT_TAG main)
  FetchContent_MakeAvailable(physim)
else()
  find_package(physim 0.1 REQUIRED)
endif()

add_executable(with_shared main.c)
target_link_libraries(with_shared PRIVATE physim::physim)
add_executable(with_static main.c)
target_link_libraries(with_static PRIVATE physim::static)

if(TARGET physim::loader)
  add_executable(loading_shared loading.c)
  target_link_libraries(loading_shared PRIVATE physim::loader)
  add_executable(loading_static loading.c)
  target_link_libraries(loading_static PRIVATE physim::loader_static)
endif()
