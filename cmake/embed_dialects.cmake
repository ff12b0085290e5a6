# Writes OUTPUT, a C file that holds each definition file in FOLDER, with the builtin dialect first.
file(GLOB files "${FOLDER}/*.ops")
list(REMOVE_ITEM files "${FOLDER}/builtin.ops")
list(PREPEND files "${FOLDER}/builtin.ops")

set(arrays "")
set(rows "")
foreach(file IN LISTS files)
  get_filename_component(name "${file}" NAME_WE)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${name}_ops[] = {${bytes}0};\n")
  string(APPEND rows
    "    {\"${name}\", {\"dialects/${name}.ops\", {(const char *)${name}_ops, sizeof ${name}_ops - 1}, 0}},\n")
endforeach()

file(WRITE "${OUTPUT}" "/* Generated from the files in dialects/. */
#include \"dialect/builtins.h\"
${arrays}const DialectFile tn_dialect_files[] = {
${rows}};
const size_t tn_dialect_file_count = COUNT_OF(tn_dialect_files);
")
