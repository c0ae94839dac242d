brume_library(brume_model FOLDERS . ../file PACKAGES assimp draco libarchive libsodium
              LINK brume_image brume_scene brume_base meshoptimizer)
