# The engine, as objects that the libraries, the program and the tests all share.
layer_sources(engine_sources base geometry collision solver joints ccd world)
add_library(physim_engine OBJECT ${engine_sources})
target_include_directories(physim_engine PUBLIC include src)
target_include_directories(physim_engine SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_compile_definitions(physim_engine PRIVATE PHYSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(physim_engine PUBLIC Threads::Threads m)
set_target_properties(physim_engine PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               C_VISIBILITY_PRESET hidden)
