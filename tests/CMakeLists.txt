pkg_check_modules(TEST_LIBS REQUIRED IMPORTED_TARGET cmocka vterm)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC tui PkgConfig::TEST_LIBS PkgConfig::SQLITE util)
target_compile_definitions(test_support PUBLIC TRACEDIG_BINARY="$<TARGET_FILE:tracedig>"
                                               TRACEDIG_SOURCE_DIR="${CMAKE_SOURCE_DIR}")

# Each NAME_test.c is one program and one ctest test; a fixture in support/ serves several.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.c)
foreach(test ${tests})
  get_filename_component(name ${test} NAME_WE)
  add_executable(${name} ${test})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} tracedig)
  if(name MATCHES symbol)
    # These resolve their own addresses.
    target_compile_options(${name} PRIVATE -g)
    target_link_options(${name} PRIVATE -Wl,--build-id)
  endif()
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.c)
foreach(benchmark ${benchmarks})
  get_filename_component(name ${benchmark} NAME_WE)
  add_executable(${name} ${benchmark})
  target_link_libraries(${name} PRIVATE test_support)
endforeach()

add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers ${CMAKE_SOURCE_DIR})

# Always compiled, so that it is warned about and linted like the rest.
add_library(fuzz_entry OBJECT fuzz/import_fuzzer.c)
if(TRACEDIG_FUZZ)
  add_executable(import_fuzzer support/mutation.c support/seed_trace.c
                               support/track_events.c support/testing.c)
  target_link_libraries(import_fuzzer PRIVATE fuzz_entry importers PkgConfig::TEST_LIBS)
  target_link_options(import_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
