# In a project of your own, call find_package(physim REQUIRED) first.
add_executable(game game.c draw.c)
target_link_libraries(game PRIVATE physim::loader m)

add_executable(marble marble.c)
target_link_libraries(marble PRIVATE physim::physim)

add_executable(resume resume.c)
target_link_libraries(resume PRIVATE physim::physim)
