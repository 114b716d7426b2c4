cmake_minimum_required(VERSION 3.18)
project(pyramids C)

find_package(myriad 0.1 REQUIRED)

add_executable(main main.c)
target_link_libraries(main PRIVATE myriad::myriad)
target_link_options(main PRIVATE -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH)
configure_file(index.html index.html COPYONLY)
