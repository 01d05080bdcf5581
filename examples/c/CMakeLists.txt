cmake_minimum_required(VERSION 3.25)
project(bromide_c_example LANGUAGES C)

find_package(bromide REQUIRED COMPONENTS c)

add_executable(grade_in_c main.c)
target_link_libraries(grade_in_c PRIVATE bromide::c)
