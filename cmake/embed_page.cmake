# Writes OUTPUT, a C file that holds the report page's files in FOLDER, each ended by a NUL.
set(arrays "")
foreach(kind html css js)
  file(READ "${FOLDER}/report.${kind}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "const unsigned char tn_report_${kind}[] = {${bytes}0};\n")
endforeach()

file(WRITE "${OUTPUT}" "/* Generated from the files in src/driver/export/page/. */\n${arrays}")
