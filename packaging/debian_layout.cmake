# CPack runs this on the staged files, for what Debian wants that `cmake --install` does not give.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
execute_process(COMMAND gzip -9n ${share}/man/man1/tracedig.1 COMMAND_ERROR_IS_FATAL ANY)

# These two have no shared library, so the package holds their code.
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/notices / libiberty-dev libjsmn-dev
                OUTPUT_FILE ${share}/doc/tracedig/copyright COMMAND_ERROR_IS_FATAL ANY)
file(CHMOD ${share}/doc/tracedig/copyright PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
