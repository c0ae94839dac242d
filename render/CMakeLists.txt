# Each library may use only those above it. The daemon links the first three.
brume_library(brume_base FOLDERS base PACKAGES libxxhash LINK Threads::Threads unistring m)
target_include_directories(brume_base PUBLIC .)

add_subdirectory(scene)
add_subdirectory(assets)
add_subdirectory(image)
add_subdirectory(model)
add_subdirectory(photo)

brume_library(brume_render FOLDERS world frame raster gl passes PACKAGES stb
              LINK brume_photo brume_model brume_image brume_scene ${CMAKE_DL_LIBS})
target_sources(brume_render PRIVATE contact_shadow.c labels.c render.c report.c warm.c)
# Fused multiply-adds would make the rasteriser's bytes depend on the processor.
target_compile_options(brume_render PRIVATE -ffp-contract=off -fno-trapping-math)

# brume_kernel(lanes flags...) compiles the rasteriser's vector code once more, for wider vectors.
function(brume_kernel lanes)
  file(GLOB sources CONFIGURE_DEPENDS raster/kernel/*.c)
  add_library(brume_kernel_${lanes} OBJECT ${sources})
  target_link_libraries(brume_kernel_${lanes} brume_scene)
  target_compile_options(brume_kernel_${lanes} PRIVATE
                         -DLANES=${lanes} -ffp-contract=off -fno-trapping-math ${ARGN})
  target_sources(brume_render PRIVATE $<TARGET_OBJECTS:brume_kernel_${lanes}>)
endfunction()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  brume_kernel(8 -mavx2 -mbmi -mpopcnt)
  brume_kernel(16 -mavx512vl -mavx512dq -mavx512bw -mbmi -mpopcnt)
endif()

brume_embed_folder(brume_render shader_files "${PROJECT_SOURCE_DIR}/shaders"
                   *.h *.glsl *.vert *.frag *.comp)

