# CPack runs this on the staged files, for what Debian wants that `cmake --install` does not give.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

# libiberty has no shared library, so it is the one whose code the package holds.
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/notices / libiberty-dev
                OUTPUT_FILE ${share}/doc/tracedig/copyright COMMAND_ERROR_IS_FATAL ANY)
file(CHMOD ${share}/doc/tracedig/copyright PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
