pkg_check_modules(TEST_LIBS REQUIRED IMPORTED_TARGET cmocka vterm)

set(program $<TARGET_FILE:tracedig>)
if(TRACEDIG_STATIC)
  # A static binary is tested as on a device.
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  set(launcher ${CMAKE_CURRENT_BINARY_DIR}/on_device)
  file(GENERATE OUTPUT ${launcher}
       CONTENT "#!/bin/sh\nexec '${CMAKE_CURRENT_SOURCE_DIR}/system/bare' ${emulator} '${program}' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(program ${launcher})
  add_link_options(LINKER:-rpath,${TRACEDIG_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})  # For cmocka.
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC tui PkgConfig::TEST_LIBS PkgConfig::SQLITE util)
target_compile_definitions(test_support PUBLIC TRACEDIG_BINARY="${program}"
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

add_subdirectory(fuzz)
