# Turns the SQL files MODULES, under FOLDER, into the C array `builtin_modules` in OUTPUT.
set(entries "")
foreach(file ${MODULES})
  file(RELATIVE_PATH name ${FOLDER} ${file})
  string(REGEX REPLACE "\\.sql$" "" name ${name})
  string(REPLACE "/" "." name ${name})
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "  {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"sql/engine/builtin_modules.h\"\n"
                     "const BuiltinModule builtin_modules[] = {\n${entries}  {0, 0}};\n")
