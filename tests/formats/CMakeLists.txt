# The command's outputs, as other programs read them.
foreach(name tiff maps stacks video batches samples)
    add_test(NAME formats:${name}
        COMMAND ${BROMIDE_TEST_PYTHON} -B -W ignore::ResourceWarning ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:transfer>)
    set_tests_properties(formats:${name} PROPERTIES SKIP_RETURN_CODE 77
        ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/looks;BROMIDE_SAMPLES_DIR=${BROMIDE_SAMPLES_DIR}")
endforeach()
