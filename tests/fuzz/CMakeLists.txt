find_package(ZLIB REQUIRED)

add_executable(write_fuzz_seeds seeds.cpp)
target_link_libraries(write_fuzz_seeds PRIVATE io_fixtures)
target_include_directories(write_fuzz_seeds PRIVATE ..)
target_compile_options(write_fuzz_seeds PRIVATE -O0)
bromide_warnings(write_fuzz_seeds)

# fuzz.sh builds this file with clang. The target only tells the linter and editors how to read it.
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL targets.cpp)
target_link_libraries(fuzz_targets PRIVATE bromide::io ZLIB::ZLIB)

add_test(NAME fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh ${PROJECT_BINARY_DIR})
set_tests_properties(fuzz PROPERTIES SKIP_RETURN_CODE 77)
