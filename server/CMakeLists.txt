brume_library(brume_server
  FOLDERS animation batch cli dataset files http jobs json observe store
  PACKAGES libdeflate libmicrohttpd libseccomp libwebp libwebpmux nettle zlib
  LINK brume_scene brume_assets)
target_sources(brume_server PRIVATE worker/sandbox.c worker/wire.c)
target_include_directories(brume_server PUBLIC .)
target_compile_definitions(brume_server PUBLIC BRUME_VERSION="${PROJECT_VERSION}")
include(web/web.cmake)
brume_embed(brume_server api_files api.json "${CMAKE_CURRENT_SOURCE_DIR}/http/api.json")

add_executable(brume main.c)
target_link_libraries(brume brume_server)

add_executable(brume-worker worker/main.c worker/mappings.c)
target_link_libraries(brume-worker brume_server brume_render)
add_dependencies(brume brume-worker)
