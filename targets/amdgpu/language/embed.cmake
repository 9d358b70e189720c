# cmake -DRULES=FOLDER -DOUTPUT=FILE -P embed.cmake writes the rule files as a C table, in the order
# of their names. Legality rules are named without their folder.
file(GLOB_RECURSE files RELATIVE ${RULES} ${RULES}/*.rules)
set(arrays "")
set(rows "")
foreach(file ${files})
  string(MAKE_C_IDENTIFIER ${file} array)
  string(REGEX REPLACE "^legalizer/" "" name ${file})
  file(READ ${RULES}/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${name}\", {(const char *)${array}, sizeof ${array} - 1}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"targets/amdgpu/language/language.h\"\n${arrays}"
                     "const Source amdgpu_rule_files[] = {\n${rows}    {0},\n};\n")
