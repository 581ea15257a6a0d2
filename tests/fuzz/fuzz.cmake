target_sources(fuzz_replay PRIVATE fuzz/targets.c)

# tests/fuzz/run sets this, with the flags that it needs.
if(PHYSIM_FUZZ)
  add_executable(physim_fuzzer fuzz/fuzzer.c fuzz/targets.c)
  target_include_directories(physim_fuzzer PRIVATE .)
  target_link_libraries(physim_fuzzer PRIVATE physim_tool)
  target_link_options(physim_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
