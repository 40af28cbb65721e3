# cmake -DOUTPUT=FILE.c -DFOLDER=... -P embed_sources.cmake
#
# Writes each file NAME.* of the folder as the C string rp_source_NAME, without its comments and most
# of its spaces.

set(text "#include \"gpu/sources.h\"\n")
file(GLOB paths ${FOLDER}/*)
foreach(path ${paths})
  get_filename_component(name ${path} NAME_WE)
  file(READ ${path} source)
  string(REGEX REPLACE "/\\*[^*]*\\*+([^/*][^*]*\\*+)*/" "" source "${source}")
  string(REGEX REPLACE " *\\\\\n *" " " source "${source}")
  string(REGEX REPLACE " *\n[ \n]*" "\n" source "${source}")
  string(REPLACE ", " "," source "${source}")
  string(REPLACE " = " "=" source "${source}")
  string(HEX "${source}" digits)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
  string(APPEND text "const char rp_source_${name}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")
