# Guards what release 0.1.0 promised: docs/developing.md says how. This is also a project of its own, which
# checks an installed Bromide:
#
#   cmake -S tests/compatibility -B FOLDER -DCMAKE_PREFIX_PATH=PREFIX [-DBROMIDE_HALIDE_ROOT=...]

cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(bromide_compatibility LANGUAGES C CXX)
    find_package(bromide REQUIRED COMPONENTS io halide)
    find_program(BROMIDE_COMMAND bromide REQUIRED)
    cmake_path(GET BROMIDE_COMMAND PARENT_PATH commands)
    set(BROMIDE_TEST_PYTHON python3 CACHE STRING "A Python with NumPy and Pillow")
    enable_testing()
else()
    set(commands ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    add_test(NAME compatibility:profiles
        COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/profiles_test.py
                ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endif()

add_executable(released_program
    program/checks.cpp program/devices.cpp program/files.cpp program/filters.cpp program/looks.cpp
    program/main.cpp program/primitives.cpp)
target_link_libraries(released_program PRIVATE bromide::bromide bromide::io)

add_executable(released_blocks program/blocks.cpp)
target_link_libraries(released_blocks PRIVATE bromide::halide)

# A new warning would break a user's build too, such as for a new member that has no default.
foreach(program released_program released_blocks)
    target_compile_options(${program} PRIVATE -O0 -Wall -Wextra -Werror)
endforeach()

add_test(NAME compatibility:program
    COMMAND released_program ${CMAKE_CURRENT_SOURCE_DIR}/released ${CMAKE_CURRENT_BINARY_DIR}/written)
add_test(NAME compatibility:blocks COMMAND released_blocks)
add_test(NAME compatibility:commands
    COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/commands_test.py ${commands})
