# Each library may use only those above it. The daemon links the first three.
brume_library(brume_base FOLDERS base PACKAGES libxxhash LINK Threads::Threads unistring m)
target_include_directories(brume_base PUBLIC .)

add_subdirectory(scene)
add_subdirectory(assets)
add_subdirectory(image)
add_subdirectory(model)
add_subdirectory(photo)

brume_library(brume_render FOLDERS world frame gl passes PACKAGES stb
              LINK brume_photo brume_model brume_image brume_scene meshoptimizer ${CMAKE_DL_LIBS})
target_sources(brume_render PRIVATE render.c report.c warm.c)
brume_embed_folder(brume_render shader_files "${PROJECT_SOURCE_DIR}/shaders"
                   *.h *.glsl *.vert *.frag *.comp)

