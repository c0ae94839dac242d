brume_library(brume_image
  PACKAGES libpng libisal libdeflate zlib libjpeg libwebp libwebpdemux libexif OpenEXR stb jansson
           blosc libtiff-4 lcms2 libarchive libavif libzstd
  LINK brume_base)
# Nothing here reads floating-point flags, and branches on floats vectorise only without them.
target_compile_options(brume_image PRIVATE -fno-trapping-math)
