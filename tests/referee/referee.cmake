# The tests that use the insides of the 3D referee.
add_executable(referee_brute_force_3d referee/brute_force_test.c)
target_link_libraries(referee_brute_force_3d PRIVATE test_support)
add_test(NAME referee_brute_force_3d COMMAND referee_brute_force_3d)
compile_as_3d_referee(referee_brute_force_3d)
compile_as_3d_referee(referee_solids)
