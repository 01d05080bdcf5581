cmake_minimum_required(VERSION 3.25)
project(bromide_library_example LANGUAGES CXX)

find_package(bromide REQUIRED COMPONENTS io)

add_executable(match_photo main.cpp)
target_link_libraries(match_photo PRIVATE bromide::bromide bromide::io)

add_executable(buffer buffer.cpp)
target_link_libraries(buffer PRIVATE bromide::bromide bromide::io)

add_executable(grade grade.cpp)
target_link_libraries(grade PRIVATE bromide::bromide bromide::io)

add_executable(deflicker deflicker.cpp)
target_link_libraries(deflicker PRIVATE bromide::bromide bromide::io)
