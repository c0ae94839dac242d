# brume_embed(target symbol NAME PATH [NAME PATH ...]) compiles files into `target` as the table
# `const EmbeddedFile symbol[]` of render/base/embedded.h.
function(brume_embed target symbol)
  set(source "#include \"base/embedded.h\"\n")
  set(rows "")
  set(paths "")
  set(index 0)
  while(ARGN)
    list(POP_FRONT ARGN name path)
    set(label "${symbol}_${index}")
    string(APPEND source
      "__asm__(\".pushsection .rodata\\n${label}: .incbin \\\"${path}\\\""
      "\\n.byte 0\\n.popsection\");\n"
      "extern const uint8_t ${label}[] __attribute__((visibility(\"hidden\")));\n")
    file(SIZE "${path}" size)
    # The digest makes the source change with the file, for compiler caches too.
    file(MD5 "${path}" digest)
    string(APPEND source "const char ${label}_digest[] = \"${digest}\";\n")
    string(APPEND rows "    {\"${name}\", {${label}, ${size}}},\n")
    list(APPEND paths "${path}")
    math(EXPR index "${index} + 1")
  endwhile()
  set(output "${CMAKE_BINARY_DIR}/embedded/${symbol}.c")
  file(CONFIGURE OUTPUT "${output}" @ONLY
    CONTENT "${source}const EmbeddedFile ${symbol}[] = {\n${rows}    {0}};\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  target_sources(${target} PRIVATE "${output}")
endfunction()

# The same for the files that match the patterns, named by their paths below `folder`.
function(brume_embed_folder target symbol folder)
  list(TRANSFORM ARGN PREPEND "${folder}/")
  file(GLOB_RECURSE names RELATIVE "${folder}" CONFIGURE_DEPENDS ${ARGN})
  set(pairs "")
  foreach(name IN LISTS names)
    list(APPEND pairs "${name}" "${folder}/${name}")
  endforeach()
  brume_embed(${target} ${symbol} ${pairs})
endfunction()
