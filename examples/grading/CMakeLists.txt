cmake_minimum_required(VERSION 3.25)
project(bromide_grading_example LANGUAGES CXX)

find_package(bromide REQUIRED COMPONENTS io)

add_executable(grading main.cpp)
target_link_libraries(grading PRIVATE bromide::bromide bromide::io)
