# Writes NAME.c: the files below FOLDER that match PATTERN, as a C table in the order of their names.
# Legality rules are named without their folder.
file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/${PATTERN})
set(arrays "")
set(rows "")
foreach(file ${files})
  string(MAKE_C_IDENTIFIER ${file} array)
  string(REGEX REPLACE "^legalizer/" "" name ${file})
  file(READ ${FOLDER}/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", {(const char *)${array}, sizeof ${array} - 1}},\n")
endforeach()
file(WRITE ${NAME}.c "#include \"mir/support/diagnostic.h\"\n${arrays}"
                     "const Source ${NAME}[] = {\n${rows}    {0},\n};\n")
