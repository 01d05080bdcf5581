bromide_test_executable(block_tests blocks_test.cpp LIBRARIES bromide::halide)
target_compile_options(block_tests PRIVATE -O0)
foreach(backend host opencl cuda)
    add_test(NAME block_tests:${backend} COMMAND block_tests)
    set_tests_properties(block_tests:${backend} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT BROMIDE_TEST_DEVICE=${backend})
endforeach()

# These share the generators' precompiled Halide.h.
bromide_halide_objects(definition_checks definitions_test.cpp look_definitions.cpp op_definitions.cpp)
target_include_directories(definition_checks PRIVATE ${PROJECT_SOURCE_DIR}/generators ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(definition_checks PRIVATE BROMIDE_GENERATORS_DIR="${PROJECT_SOURCE_DIR}/generators")
target_link_libraries(definition_checks PRIVATE bromide_test_support)
bromide_add_test(definition_tests LIBRARIES definition_checks bromide_libhalide)
