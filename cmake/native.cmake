# Defines the target `myriad` for a native build, and the `link_flags` that its users need.

set(link_flags -lm)
set_target_properties(myriad_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)

if(BUILD_SHARED_LIBS OR NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  add_library(myriad $<TARGET_OBJECTS:myriad_objects>)
else()
  # In a static library, a hidden symbol can still be called, and can clash with a program's own. So the objects are
  # joined into one, in which those symbols are made local. Separate sections let a linker still drop what is unused.
  target_compile_options(myriad_objects PRIVATE -ffunction-sections -fdata-sections -fno-lto)
  add_custom_command(
    OUTPUT myriad.o
    COMMAND "${CMAKE_LINKER}" -r $<TARGET_OBJECTS:myriad_objects> -o myriad.o
    COMMAND "${CMAKE_OBJCOPY}" --localize-hidden myriad.o
    DEPENDS myriad_objects $<TARGET_OBJECTS:myriad_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(myriad STATIC myriad.o)
endif()

target_link_libraries(myriad PUBLIC m)
