# What depends on the system and the processor: a file for each part of platform.h, and flags.
set(platform_parts clock_posix aligned_posix threads_posix)
set(platform_libraries m)
if(WIN32)
  set(platform_parts clock_windows aligned_windows threads_windows)
  set(platform_libraries)
  # GCC takes the stack to be aligned for AVX, which on Windows it is not.
  add_compile_options($<$<C_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
  add_compile_options(-Wno-float-conversion) # MinGW's own isfinite() would raise it
elseif(CMAKE_SYSTEM_NAME MATCHES "WASI|Emscripten")
  set(platform_parts clock_posix aligned_posix threads_none)
  set(wasm ON)
else()
  find_package(Threads REQUIRED)
  list(PREPEND platform_libraries Threads::Threads)
endif()

if(wasm)
  set(processor wasm)
  # Clang 14's own vectorising changes results there.
  add_compile_options(-msimd128 -fno-vectorize -fno-slp-vectorize)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set(processor x86)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|ARM64|arm64")
  set(processor arm)
else()
  message(FATAL_ERROR "physim supports x86-64, AArch64 and WebAssembly, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()

list(APPEND platform_parts processor_${processor})
list(TRANSFORM platform_parts REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/engine/common/platform/\\1.c"
     OUTPUT_VARIABLE platform_sources)
