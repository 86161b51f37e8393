# Lists that are made from the source tree, so that adding a file is all it takes to add a
# command, a view, a test or an SQL module.

# Writes `MACRO(stem)` to OUTPUT for each file that matches GLOB, at any depth.
function(list_stems output glob macro)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${glob})
  set(lines "")
  foreach(file ${files})
    get_filename_component(stem ${file} NAME_WE)
    string(APPEND lines "${macro}(${stem})\n")
  endforeach()
  file(CONFIGURE OUTPUT ${GENERATED}/${output} CONTENT "${lines}")
endfunction()

# Writes an #include to OUTPUT for FIRST, then for each other file that matches GLOB.
function(list_includes output first glob)
  file(GLOB files RELATIVE ${CMAKE_SOURCE_DIR} CONFIGURE_DEPENDS ${glob})
  list(PREPEND files ${first})
  list(REMOVE_DUPLICATES files)
  list(TRANSFORM files REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" lines ${files})
  file(CONFIGURE OUTPUT ${GENERATED}/${output} CONTENT "${lines}")
endfunction()

# Sets RESULT to a C file that holds sql/modules/**/*.sql (see sql/engine/builtin_modules.h).
function(embed_sql_modules result)
  set(folder ${CMAKE_SOURCE_DIR}/sql/modules)
  set(output ${GENERATED}/builtin_modules.c)
  file(GLOB_RECURSE modules CONFIGURE_DEPENDS ${folder}/*.sql)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output} "-DMODULES=${modules}"
            -P ${CMAKE_SOURCE_DIR}/cmake/embed_modules.cmake
    DEPENDS ${modules} ${CMAKE_SOURCE_DIR}/cmake/embed_modules.cmake
    VERBATIM)
  set(${result} ${output} PARENT_SCOPE)
endfunction()

# Writes the terminfo source file SOURCE, compiled, to OUTPUT as a C string that begins "b64:".
function(embed_terminal_description output source)
  find_program(TIC tic REQUIRED)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  execute_process(COMMAND ${TIC} -I -x -0 -q -Q2 ${CMAKE_SOURCE_DIR}/${source}
                  OUTPUT_VARIABLE compiled COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "b64:[^\n]+" compiled "${compiled}")
  file(CONFIGURE OUTPUT ${GENERATED}/${output} CONTENT "\"${compiled}\"\n")
endfunction()
