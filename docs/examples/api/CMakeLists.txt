cmake_minimum_required(VERSION 3.20)
project(example LANGUAGES C)

find_package(mirlab 0.1 REQUIRED)
add_executable(example example.c)
target_link_libraries(example mirlab::mirlab)
