cmake_minimum_required(VERSION 3.16)
project(wrap C)
option(WRONG "Build with an off-by-one error" OFF)

add_library(layout SHARED layout.c)
target_compile_definitions(layout PRIVATE SLACK=$<BOOL:${WRONG}>)
add_executable(wrap wrap.c)
target_link_libraries(wrap layout)
