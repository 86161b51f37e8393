# The targets are always compiled, so that they are warned about and linted like the rest.
set(targets protobuf text json sql)
list(TRANSFORM targets APPEND _fuzzer.c OUTPUT_VARIABLE target_sources)
if(TRACEDIG_FUZZ)
  add_executable(write_seeds write_seeds.c)
  target_link_libraries(write_seeds PRIVATE test_support)
  foreach(target ${targets})
    add_executable(${target}_fuzzer ${target}_fuzzer.c harness.c)
    target_link_libraries(${target}_fuzzer PRIVATE test_support)
    target_link_options(${target}_fuzzer PRIVATE -fsanitize=fuzzer)
  endforeach()
else()
  add_library(fuzz_sources OBJECT ${target_sources} harness.c write_seeds.c)
  target_link_libraries(fuzz_sources PRIVATE test_support)
endif()

# Loaded into the program before the C library. A sanitizer has its own allocator, and must be first.
add_library(failing_allocator MODULE failing_allocator.c)
