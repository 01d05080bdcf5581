cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

# A parent's choice, which Bromide's renaming of symbols must survive.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)

include(FetchContent)
FetchContent_Declare(bromide GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(bromide)

add_executable(vector_add ${bromide_SOURCE_DIR}/apps/vector_add/main.cpp)
target_link_libraries(vector_add PRIVATE bromide::bromide)
if(TARGET bromide::io)
    add_executable(match_photo ${bromide_SOURCE_DIR}/examples/library/main.cpp)
    target_link_libraries(match_photo PRIVATE bromide::bromide bromide::io)
endif()
