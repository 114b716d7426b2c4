# Defines the target `myriad` for an Emscripten build, and the `link_flags` that its users need.

set(link_flags -sUSE_WEBGPU -Wno-deprecated -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2)

find_program(NODE node REQUIRED)
set(embed "${PROJECT_SOURCE_DIR}/tools/embed-shader.mjs")
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS src/*.glsl src/*.wgsl)
foreach(shader IN LISTS shaders)
  get_filename_component(name "${shader}" NAME)
  set(embedded "${PROJECT_BINARY_DIR}/shaders/${name}.inc")
  add_custom_command(OUTPUT "${embedded}" COMMAND "${NODE}" "${embed}" "${shader}" "${embedded}"
                     DEPENDS "${shader}" "${embed}" VERBATIM)
  target_sources(myriad_objects PRIVATE "${embedded}")
endforeach()

target_include_directories(myriad_objects PRIVATE "${PROJECT_BINARY_DIR}/shaders")
target_compile_options(myriad_objects PRIVATE -msimd128 -msse2)

add_library(myriad STATIC $<TARGET_OBJECTS:myriad_objects>)
target_link_options(myriad INTERFACE ${link_flags})
