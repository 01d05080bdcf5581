cmake_minimum_required(VERSION 3.25)
project(bromide_library_example LANGUAGES CXX)

find_package(bromide REQUIRED COMPONENTS io)

add_executable(match_photo main.cpp)
target_link_libraries(match_photo PRIVATE bromide::bromide bromide::io)

foreach(name buffer clip deflicker filters grade one_call pages to_srgb)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE bromide::bromide bromide::io)
endforeach()
