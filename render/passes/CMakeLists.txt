brume_library(brume_render FOLDERS . ../plan ../gl PACKAGES stb
              LINK brume_model brume_image brume_scene meshoptimizer ${CMAKE_DL_LIBS})
target_sources(brume_render PRIVATE ../render.c ../report.c ../warm.c)
brume_embed_folder(brume_render shader_files "${PROJECT_SOURCE_DIR}/shaders"
                   *.h *.glsl *.vert *.frag *.comp)
