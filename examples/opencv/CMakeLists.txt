cmake_minimum_required(VERSION 3.25)
project(bromide_opencv_example LANGUAGES CXX)

find_package(bromide REQUIRED)
# By its parts, because Debian ships OpenCV's CMake package only with all of its modules.
find_path(OPENCV_INCLUDE opencv2/core.hpp PATH_SUFFIXES opencv4 opencv5 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)

add_executable(wrap_mat main.cpp)
target_include_directories(wrap_mat SYSTEM PRIVATE ${OPENCV_INCLUDE})
target_link_libraries(wrap_mat PRIVATE bromide::bromide ${OPENCV_CORE})
