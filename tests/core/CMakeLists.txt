bromide_add_test(api_tests api_test.cpp match_test.cpp packed_kernels_test.cpp pipeline_call_test.cpp pixel_view_test.cpp)
target_include_directories(api_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(api_tests SYSTEM PRIVATE ${bromide_halide_include})

# These run once for each device, and on the host also with its better instruction sets hidden.
bromide_test_executable(device_tests
    batch_test.cpp
    blur_test.cpp
    blur_variants_test.cpp
    convert_test.cpp
    detail_variants_test.cpp
    exact_match_test.cpp
    harness.cpp
    histogram_test.cpp
    layouts_test.cpp
    look_variants_test.cpp
    match_histograms_test.cpp
    memory_test.cpp
    rearrange_test.cpp
    smooth_test.cpp
    smooth_variants_test.cpp
    sums_test.cpp
    tiles_test.cpp
    transfer_test.cpp
    ycbcr_test.cpp
    variants_test.cpp)
target_include_directories(device_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(device_tests SYSTEM PRIVATE ${bromide_halide_include})

foreach(device host host/avx2 host/baseline cuda opencl)
    add_test(NAME device_tests:${device} COMMAND device_tests)
    set_tests_properties(device_tests:${device} PROPERTIES
        SKIP_RETURN_CODE 77 ENVIRONMENT BROMIDE_TEST_DEVICE=${device})
endforeach()
set_property(TEST device_tests:host/avx2 device_tests:host/baseline APPEND PROPERTY ENVIRONMENT BROMIDE_TEST_STEP=3)

# The rest do not depend on the system.
if(WIN32)
    # Wine would only pass the calls on to Linux's driver, which the native tests cover.
    set_tests_properties(device_tests:opencl PROPERTIES DISABLED TRUE)
    return()
endif()

add_test(NAME misuse_does_not_compile
    COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DINCLUDE=${PROJECT_SOURCE_DIR}/include
            -P ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cmake)

bromide_add_test(opencv_agreement opencv_test.cpp)
if(TARGET bromide_opencv)
    target_link_libraries(opencv_agreement PRIVATE bromide_opencv)
    target_compile_definitions(opencv_agreement PRIVATE BROMIDE_HAVE_OPENCV)
endif()
