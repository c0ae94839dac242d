brume_library(brume_assets PACKAGES nettle LINK brume_base)
