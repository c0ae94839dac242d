brume_library(brume_model PACKAGES assimp draco libarchive
              LINK brume_image brume_assets brume_scene brume_base meshoptimizer)
