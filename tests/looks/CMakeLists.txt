bromide_add_test(look_tests apply_test.cpp fit_test.cpp floats_test.cpp sequence_test.cpp)
bromide_add_test(method_tests method_inputs_test.cpp methods_test.cpp scenes.cpp shots_test.cpp LIBRARIES bromide::io)
bromide_add_test(transfer_parts_test parts_test.cpp LIBRARIES io_fixtures bromide_app_transfer)

add_test(NAME transfer_looks
    COMMAND ${BROMIDE_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py $<TARGET_FILE:transfer>)
add_test(NAME transfer_files
    COMMAND ${BROMIDE_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/command_files_test.py $<TARGET_FILE:transfer>)
add_test(NAME transfer_methods
    COMMAND ${BROMIDE_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/command_methods_test.py $<TARGET_FILE:transfer>)
add_test(NAME transfer_looks:samples
    COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/samples_test.py $<TARGET_FILE:transfer> ${BROMIDE_SAMPLES_DIR})
set_tests_properties(transfer_looks:samples PROPERTIES SKIP_RETURN_CODE 77)
