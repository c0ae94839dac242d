brume_library(brume_scene FOLDERS . ../field PACKAGES jansson LINK brume_base)
