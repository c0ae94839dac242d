# libFuzzer programs, for a build that tests/run.sh configures with Clang and coverage.
function(brume_fuzzer name library)
  add_executable(${name}_fuzz ${name}_fuzz.c ${ARGN})
  target_link_libraries(${name}_fuzz ${library})
  target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzz)
endfunction()

add_custom_target(fuzzers)
brume_fuzzer(scene brume_scene json_mutator.c)
brume_fuzzer(gltf brume_model json_mutator.c)
brume_fuzzer(image "brume_image;brume_scene")
brume_fuzzer(wire brume_server)
brume_fuzzer(multipart brume_server)
