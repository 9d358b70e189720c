# cmake -DOUTPUT=FILE -P embed.cmake writes this folder's rule files as a C table.
file(GLOB files RELATIVE ${CMAKE_CURRENT_LIST_DIR}/legalizer ${CMAKE_CURRENT_LIST_DIR}/legalizer/*.rules)
set(arrays "")
set(rows "")
foreach(file ${files})
  string(MAKE_C_IDENTIFIER ${file} name)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/legalizer/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${name}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${file}\", {(const char *)${name}, sizeof ${name} - 1}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"targets/amdgpu/legalize/legalize.h\"\n${arrays}"
                     "const Source amdgpu_rule_files[] = {\n${rows}    {0},\n};\n")
