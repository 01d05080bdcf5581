# Programs in strict C99, which know Bromide only by its header and its shared library.
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

function(bromide_c_warnings target)
    target_compile_options(${target} PRIVATE -O1 -pedantic -Wall -Wextra -Wcast-qual -Wshadow -Wstrict-prototypes)
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ON)
endfunction()

add_library(c_api_test_support STATIC borrowed_memory.c check.c scenes.c)
target_link_libraries(c_api_test_support PUBLIC bromide_c m)
bromide_c_warnings(c_api_test_support)

function(bromide_c_test program device)
    add_executable(${program} ${ARGN})
    target_link_libraries(${program} PRIVATE c_api_test_support)
    bromide_c_warnings(${program})
    # So that it also runs on another machine, beside a copy of the library.
    set_target_properties(${program} PROPERTIES BUILD_RPATH $ORIGIN)
    add_test(NAME c_api:${device} COMMAND ${program})
    set_tests_properties(c_api:${device} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

bromide_c_test(c_api_tests host arguments_test.c grading_test.c main.c pixels_test.c primitives_test.c)
target_compile_definitions(c_api_tests PRIVATE BROMIDE_WITH_IO=$<BOOL:${BROMIDE_WITH_IO}>)

if(WIN32 OR CMAKE_CROSSCOMPILING)
    return()
endif()

bromide_add_test(c_api_from_cxx from_cxx_test.cpp LIBRARIES c_api_test_support Threads::Threads)

bromide_c_test(c_api_cuda_tests cuda cuda_test.c)
target_link_libraries(c_api_cuda_tests PRIVATE ${CMAKE_DL_LIBS})

find_package(OpenCL)
if(OpenCL_FOUND)
    bromide_c_test(c_api_opencl_tests opencl opencl_test.c)
    target_link_libraries(c_api_opencl_tests PRIVATE OpenCL::OpenCL)
endif()

add_test(NAME c_api:library
    COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/library_test.py $<TARGET_FILE:bromide_c> ${PROJECT_SOURCE_DIR})

# The example's source, so that warnings and clang-tidy reach it.
add_library(c_example_source OBJECT ${PROJECT_SOURCE_DIR}/examples/c/main.c)
target_link_libraries(c_example_source PRIVATE bromide_c)
bromide_c_warnings(c_example_source)
