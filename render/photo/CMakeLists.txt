brume_library(brume_photo LINK brume_model brume_image brume_scene)
# Nothing here reads floating-point flags, and branches on floats vectorise only without them.
target_compile_options(brume_photo PRIVATE -fno-trapping-math)
