cmake_minimum_required(VERSION 3.25)
project(bromide_cuda_example LANGUAGES CXX CUDA)

find_package(bromide REQUIRED)

add_executable(own_buffer main.cu)
target_compile_features(own_buffer PRIVATE cuda_std_17)
target_link_libraries(own_buffer PRIVATE bromide::bromide)
