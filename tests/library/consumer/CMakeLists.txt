cmake_minimum_required(VERSION 3.18)
project(consumer C)

if(MYRIAD_SOURCE)
  add_subdirectory("${MYRIAD_SOURCE}" myriad)
else()
  find_package(myriad 0.1 REQUIRED)
endif()

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE myriad::myriad)
