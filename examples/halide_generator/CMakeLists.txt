cmake_minimum_required(VERSION 3.25)
project(bromide_halide_example LANGUAGES CXX)

find_package(bromide REQUIRED COMPONENTS halide)

set(EXAMPLE_TARGETS host host-opencl host-cuda-cuda_capability_70 CACHE STRING "Halide targets to build for")

add_executable(generator generator.cpp)
target_link_libraries(generator PRIVATE bromide::halide_generator)

foreach(target IN LISTS EXAMPLE_TARGETS)
    set(folder ${PROJECT_BINARY_DIR}/${target})
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(OUTPUT ${folder}/bright_share.o
        COMMAND generator -g bright_share -e object -o ${folder} target=${target}
        DEPENDS generator)
    add_executable(check_${target} main.cpp ${folder}/bright_share.o)
    target_compile_features(check_${target} PRIVATE cxx_std_17)
    target_include_directories(check_${target} SYSTEM PRIVATE ${BROMIDE_HALIDE_INCLUDE})
    target_link_libraries(check_${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
