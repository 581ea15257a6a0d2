find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
list(FILTER support_sources EXCLUDE REGEX "_test\\.c$")
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC physim_tool ${CMOCKA_LIBRARY})

# Programs in a folder LAYER3d are compiled as the 3D engine is, and have only that and these.
add_library(test_support_3d STATIC support/check.c support/stage.c support/churn.c
            $<TARGET_OBJECTS:physim_engine_3d>
            $<TARGET_OBJECTS:physim_engine>)
compile_as_3d(test_support_3d)
target_include_directories(test_support_3d PUBLIC . ../include ../src)
target_link_libraries(test_support_3d PUBLIC ${CMOCKA_LIBRARY} Threads::Threads m)

# Every LAYER/NAME_test.c is a cmocka program, and every LAYER/NAME_test.sh a script that is given
# the physim program. Both run from the project's root. Exit status 77 means skipped.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c */*_test.sh)
foreach(file IN LISTS test_files)
  string(REGEX REPLACE "(.*)/(.*)_test\\..*" "\\1_\\2" name ${file})
  if(file MATCHES "\\.c$")
    add_executable(${name} ${file})
    if(file MATCHES "3d/")
      compile_as_3d(${name})
      target_link_libraries(${name} PRIVATE test_support_3d)
    else()
      target_link_libraries(${name} PRIVATE test_support)
    endif()
    set(command ${name})
  else()
    set(command bash tests/${file} $<TARGET_FILE:physim_cli>)
  endif()
  add_test(NAME ${name} COMMAND ${command} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endforeach()

# These are written for either dimension.
foreach(test world/churn world/memory world/snapshot world/soft_objects world/soft_query
             world/soft_saving soft/answers soft/crossing soft/sameness)
  string(REPLACE / 3d_ name ${test})
  add_executable(${name} ${test}_test.c)
  compile_as_3d(${name})
  target_link_libraries(${name} PRIVATE test_support_3d)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# The program again, with faults that the tests can switch on.
add_executable(physim_faulty cli/faults.c $<TARGET_OBJECTS:physim_cli>)
add_dependencies(physim_faulty physim_cli)
target_link_libraries(physim_faulty PRIVATE physim_tool)
foreach(function malloc calloc realloc aligned_alloc strdup physim_world_create physim_world_load
                 physim_world_rewind physim_world_step physim_world_read_moved
                 physim_physics_revision)
  target_link_options(physim_faulty PRIVATE LINKER:--wrap=${function})
endforeach()

# The loader as it is shipped. In cmocka programs it runs on the engine that test_support holds.
add_executable(loader_print_hashes loader/hashes.c)
target_link_libraries(loader_print_hashes PRIVATE physim::loader m)
foreach(name loader_api loader_memory)
  add_dependencies(${name} physim_loader_static)
  set_property(TARGET ${name} PROPERTY LINK_LIBRARIES $<TARGET_FILE:physim_loader_static> test_support)
endforeach()
target_link_options(loader_memory PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)

include(referee/referee.cmake)

add_executable(toy_engine referee/toy_engine.c)
target_link_libraries(toy_engine PRIVATE cjson m)

add_executable(property_rooms property/main.c property/parts.c property/plane.c property/room.c
               property/soft.c property/space.c)
target_link_libraries(property_rooms PRIVATE physim_tool)
add_test(NAME property_rooms COMMAND property_rooms --count 200)
add_test(NAME property_mechanics COMMAND property_rooms --count 60 --crowd 0 --mechanics)
add_test(NAME property_crowds COMMAND property_rooms --count 30 --crowd 30 --independence)
add_test(NAME property_rooms_3d COMMAND property_rooms --dimensions 3 --count 30 --crowd 0)
add_test(NAME property_crowds_3d
         COMMAND property_rooms --dimensions 3 --count 6 --crowd 20 --mechanics --independence)
add_test(NAME property_soft COMMAND property_rooms --soft --seed 7 --count 8 --crowd 0 --independence)
add_test(NAME property_soft_3d
         COMMAND property_rooms --dimensions 3 --soft --seed 7 --count 3 --crowd 0 --independence)
include(fuzz/fuzz.cmake)
