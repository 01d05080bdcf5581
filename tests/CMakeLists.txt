find_package(Catch2 REQUIRED)

set(BROMIDE_SAMPLES_DIR ${PROJECT_SOURCE_DIR}/../shared/samples CACHE PATH "Optional sample photos and files")
set(BROMIDE_TEST_PYTHON python3 CACHE STRING "A Python with scikit-image, for the tests that compare with it")

add_library(bromide_test_support STATIC support/main.cpp)
target_include_directories(bromide_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/apps)
target_compile_definitions(bromide_test_support PUBLIC BROMIDE_SAMPLES_DIR="${BROMIDE_SAMPLES_DIR}")
target_link_libraries(bromide_test_support PUBLIC Catch2::Catch2 bromide)
target_compile_options(bromide_test_support PRIVATE -O0)
bromide_warnings(bromide_test_support)

# bromide_test_executable(<name> <source>... [LIBRARIES <target>...])
function(bromide_test_executable name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
    add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE bromide_test_support ${arg_LIBRARIES})
    # Tests take far longer to optimise fully than to run.
    target_compile_options(${name} PRIVATE -O1)
    bromide_warnings(${name})
endfunction()

# The same, run once by ctest.
function(bromide_add_test name)
    bromide_test_executable(${name} ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_subdirectory(core)
add_subdirectory(io)
add_subdirectory(halide)
add_subdirectory(programs)
add_subdirectory(looks)
add_subdirectory(fuzz)
add_subdirectory(embedding)
add_subdirectory(retargeting)
