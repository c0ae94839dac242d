# Embeds the studio, CodeMirror and the gallery's scenes in brume_server, as `web_files`.
find_path(CODEMIRROR_DIR lib/codemirror.js PATHS /usr/share/javascript/codemirror
          DOC "CodeMirror 5, as in Debian's libjs-codemirror" REQUIRED)

function(brume_embed_page web examples)
  set(pairs "")
  file(GLOB_RECURSE names RELATIVE "${web}" CONFIGURE_DEPENDS
       "${web}/*.html" "${web}/*.js" "${web}/*.css" "${web}/*.svg")
  foreach(name IN LISTS names)
    list(APPEND pairs "${name}" "${web}/${name}")
  endforeach()

  foreach(path IN ITEMS lib/codemirror.js lib/codemirror.css mode/javascript/javascript.js
                        addon/edit/closebrackets.js addon/edit/matchbrackets.js)
    cmake_path(GET path FILENAME name)
    list(APPEND pairs "codemirror/${name}" "${CODEMIRROR_DIR}/${path}")
  endforeach()

  # gallery.json lists the scenes and the files that they may name.
  file(GLOB_RECURSE names RELATIVE "${examples}" CONFIGURE_DEPENDS "${examples}/*")
  list(FILTER names EXCLUDE REGEX "\\.(md|py|sh)$")
  foreach(name IN LISTS names)
    list(APPEND pairs "examples/${name}" "${examples}/${name}")
  endforeach()
  list(TRANSFORM names REPLACE ".+" "\"\\0\"")
  list(JOIN names ", " listing)
  set(gallery "${CMAKE_BINARY_DIR}/embedded/gallery.json")
  file(CONFIGURE OUTPUT "${gallery}" CONTENT "[${listing}]\n" @ONLY)

  brume_embed(brume_server web_files ${pairs} gallery.json "${gallery}")
endfunction()

brume_embed_page("${CMAKE_CURRENT_LIST_DIR}" "${PROJECT_SOURCE_DIR}/docs/examples")
