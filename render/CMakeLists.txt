# Each library may use only those above it. The daemon links the first two.
brume_library(brume_base FOLDERS base PACKAGES libxxhash LINK Threads::Threads unistring m)
target_include_directories(brume_base PUBLIC .)

foreach(part IN ITEMS scene image model passes)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt")
    add_subdirectory(${part})
  endif()
endforeach()
