brume_library(brume_assets PACKAGES libsodium LINK brume_base)
