function(bromide_pytest name python)
    add_test(NAME python:${name} COMMAND ${python} -B -m pytest -q -rs -p no:cacheprovider ${ARGN}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(python:${name} PROPERTIES ENVIRONMENT
        "PYTHONPATH=${PROJECT_BINARY_DIR}/python_package;BROMIDE_TRANSFER=$<TARGET_FILE:transfer>")
endfunction()

bromide_pytest(host ${BROMIDE_PACKAGE_PYTHON} -k "not cuda and not torch")
bromide_pytest(cuda ${BROMIDE_PACKAGE_PYTHON} -k cuda libraries_test.py)
set_tests_properties(python:cuda PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped")

# PyPI's PyTorch brings gigabytes of CUDA, so this takes Debian's, and with it the oldest NumPy that is supported.
bromide_pytest(torch /usr/bin/python3 -k "torch and not cuda" libraries_test.py comfyui_test.py)
set_tests_properties(python:torch PROPERTIES SKIP_REGULAR_EXPRESSION
    "\n[0-9]+ skipped;No module named '?(pytest|numpy);cannot import name '_native'")

if(PROJECT_BINARY_DIR STREQUAL ${PROJECT_SOURCE_DIR}/build)
    add_test(NAME python:wheel COMMAND ${BROMIDE_PACKAGE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check_wheel.py ${PROJECT_SOURCE_DIR})
    # It writes the same manifest in the build folder as these do.
    set_tests_properties(python:wheel PROPERTIES FIXTURES_REQUIRED installed)
endif()
