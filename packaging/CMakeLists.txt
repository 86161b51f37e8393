include(GNUInstallDirs)

if(TRACEDIG_STATIC)
  target_sources(tracedig PRIVATE static_locale.c static_omissions.c)
  target_link_libraries(tracedig PRIVATE unistring)
  # What the archives of ncurses and of libarchive's zip and tar readers call.
  target_link_libraries(tui PRIVATE tinfo)
  target_link_libraries(importers PRIVATE nettle lzma bz2 zstd z)
  target_compile_options(tui PRIVATE -Os)  # Its time goes by the screen's size, not the trace's.
  target_link_options(tracedig PRIVATE -static LINKER:--gc-sections
                                       LINKER:-T,${CMAKE_CURRENT_SOURCE_DIR}/static.ld)
  foreach(function nl_langinfo iswprint wcwidth wcrtomb mbtowc mblen)
    target_link_options(tracedig PRIVATE LINKER:--wrap=${function})
  endforeach()
else()
  # Never built: it gives the linter these files' flags.
  add_library(static_sources OBJECT EXCLUDE_FROM_ALL static_locale.c static_omissions.c)
endif()

install(TARGETS tracedig)
install(DIRECTORY ../docs ../screenshots DESTINATION ${CMAKE_INSTALL_DOCDIR}
        FILES_MATCHING PATTERN *.md PATTERN *.png PATTERN *.gif PATTERN render EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

# Installs what the program prints for the arguments, so that it cannot drift from the program.
function(install_output folder name)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/${name})
  install(CODE "execute_process(OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY
                  COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} \"$<TARGET_FILE:tracedig>\" ${ARGN})")
  install(FILES ${file} DESTINATION ${folder})
endfunction()

install_output(${CMAKE_INSTALL_MANDIR}/man1 tracedig.1 manual)
install_output(${CMAKE_INSTALL_DATADIR}/bash-completion/completions tracedig completion bash)
install_output(${CMAKE_INSTALL_DATADIR}/zsh/site-functions _tracedig completion zsh)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The tracedig maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "terminal explorer for Perfetto traces")
set(CPACK_PACKAGE_DESCRIPTION
    "Shows what is leaking, who holds the graphics buffers and why something was\nslow, by keyboard or from a script, and runs PerfettoSQL.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
include(CPack)
