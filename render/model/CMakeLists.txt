# Debian 13 has a draco.pc with relative paths, so the library is named directly.
brume_library(brume_model PACKAGES assimp expat libarchive
              LINK brume_image brume_assets brume_scene brume_base draco meshoptimizer)
