# The C library, for native and Emscripten builds; see docs/c-api.md. The npm package's engines come from the Makefile.
cmake_minimum_required(VERSION 3.18)

file(STRINGS src/include/myriad.h version REGEX "^#define MYR_VERSION_")
string(REGEX REPLACE "#define MYR_VERSION_[A-Z]+ " "" version "${version}")
string(REPLACE ";" "." version "${version}")
project(myriad VERSION ${version} DESCRIPTION "Instance pools that grow, with culling and queries" LANGUAGES C)

if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" OR MSVC)
  message(FATAL_ERROR "myriad needs GCC or Clang, with GCC's options: it uses their vector extensions.")
endif()
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(GNUInstallDirs)

# The Makefile lists the same folders.
set(patterns base kernels pool spatial gpu render)
if(EMSCRIPTEN)
  list(APPEND patterns gpu/webgl2 gpu/webgpu render/web simulation)
endif()
list(TRANSFORM patterns REPLACE "(.+)" "src/\\1/*.c")
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

# cglm's headers are copied, since the others in their folder are the host's and must not reach a cross compiler.
find_path(CGLM_INCLUDE cglm/cglm.h HINTS ENV CGLM_INCLUDE PATHS /usr/include /usr/local/include /opt/homebrew/include
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(COPY "${CGLM_INCLUDE}/cglm" DESTINATION "${PROJECT_BINARY_DIR}/include")

add_library(myriad_objects OBJECT ${sources})
target_include_directories(myriad_objects PRIVATE src src/include)
target_include_directories(myriad_objects SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/include")
# Without fused multiply-adds, which wasm lacks, every platform gives the same answers.
target_compile_options(myriad_objects PRIVATE -ffp-contract=off)
# GCC cannot see that a kernel reads only the rows that were filled.
target_compile_options(myriad_objects PRIVATE $<$<C_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
set_target_properties(myriad_objects PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)

if(EMSCRIPTEN)
  include(cmake/emscripten.cmake)
else()
  include(cmake/native.cmake)
endif()

add_library(myriad::myriad ALIAS myriad)
target_include_directories(myriad INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>")
# Until 1.0, a minor version may change the size of a struct.
set_target_properties(myriad PROPERTIES LINKER_LANGUAGE C VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

include(cmake/install.cmake)
