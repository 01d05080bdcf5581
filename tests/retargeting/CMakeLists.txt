bromide_add_test(profile_tests choice_test.cpp search_test.cpp LIBRARIES bromide_device_commands)
target_include_directories(profile_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/apps/bromide)

function(python_test name script)
    add_test(NAME ${name} COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

python_test(profile_format format_test.py ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
python_test(chart chart_test.py ${PROJECT_SOURCE_DIR}/benchmarks/chart.py)

# PoCL can play a device that allows only small work groups; another device is a skip.
function(small_device_test name threads only expected)
    add_test(NAME ${name} COMMAND sh -c
        "\"$0\" devices && \"$0\" verify --device opencl --only '${only}'" $<TARGET_FILE:bromide_command>)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=${threads}
        PASS_REGULAR_EXPRESSION "${expected}" SKIP_REGULAR_EXPRESSION "cannot open opencl|opencl:[0-9]+: [^pc]")
endfunction()

small_device_test(small_device:compact 64 "^(fill|add uint8|transpose uint8|histogram uint8|scan x uint32)"
    "profile compact .the device allows less.*All 5 checks agree")
small_device_test(small_device:refused 16 "^add uint8" "needs work groups of [0-9]+ threads, and opencl:0 allows 16")

if(BROMIDE_WITH_OPENCL)
    add_executable(list_kernels list_kernels.cpp)
    target_include_directories(list_kernels PRIVATE ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/apps)
    target_include_directories(list_kernels SYSTEM PRIVATE ${bromide_halide_include})
    target_link_libraries(list_kernels PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,bromide>)
    bromide_warnings(list_kernels)

    # ctest runs a short form of each. The target check_<name> runs all of it.
    function(other_gpu_test name script)
        python_test(other_gpus:${name} ${script} ${ARGN})
        add_custom_target(check_${name} USES_TERMINAL
            COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN} --all)
    endfunction()
    other_gpu_test(amd kernels_test.py $<TARGET_FILE:list_kernels>)
    other_gpu_test(no_doubles no_doubles_test.py
        $<TARGET_FILE:bromide_command> $<TARGET_FILE:transfer> ${PROJECT_SOURCE_DIR}/docs/pictures)
endif()

# Further builds of these sources. They take this one's generators, few variants, and no time to optimise.
set(further_build -G ${CMAKE_GENERATOR} -DBROMIDE_GENERATORS_FROM=${PROJECT_BINARY_DIR} -DCMAKE_BUILD_TYPE=None
    -DBROMIDE_OBJECT_CACHE=${BROMIDE_OBJECT_CACHE} -DBROMIDE_WARNINGS_AS_ERRORS=${BROMIDE_WARNINGS_AS_ERRORS}
    -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER})

python_test(tuning_loop loop_test.py $<TARGET_FILE:bromide_command> ${CMAKE_CURRENT_BINARY_DIR}/tuned
    ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} ${further_build} -DBROMIDE_BUILD_TESTS=OFF
    "-DBROMIDE_VARIANT_FILTER=_(fill|add_float32)_.*(host|opencl)")

find_program(BROMIDE_ARM_COMPILER aarch64-linux-gnu-g++)
find_program(BROMIDE_ARM_EMULATOR qemu-aarch64)
if(NOT BROMIDE_ARM_COMPILER OR NOT BROMIDE_ARM_EMULATOR)
    add_test(NAME arm COMMAND sh -c "echo skipped: needs aarch64-linux-gnu-g++ and qemu-aarch64; exit 77")
    set_tests_properties(arm PROPERTIES SKIP_RETURN_CODE 77)
    return()
endif()
set(arm ${CMAKE_CURRENT_BINARY_DIR}/arm)
add_test(NAME arm:build
    COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${PROJECT_SOURCE_DIR} ${arm} --build-generator ${CMAKE_GENERATOR}
            --build-noclean --build-target api_tests --build-target device_tests
            --build-options ${further_build} --toolchain ${PROJECT_SOURCE_DIR}/cmake/toolchains/aarch64-linux.cmake
            -DBROMIDE_WITH_IO=OFF "-DBROMIDE_VARIANT_FILTER=host$|_add_float32_")
set_tests_properties(arm:build PROPERTIES FIXTURES_SETUP arm)
set(emulated ${BROMIDE_ARM_EMULATOR} -L /usr/aarch64-linux-gnu)
add_test(NAME arm:api COMMAND ${emulated} ${arm}/bin/api_tests)
add_test(NAME arm:variants COMMAND ${emulated} ${arm}/bin/device_tests [variants])
set_tests_properties(arm:api arm:variants PROPERTIES FIXTURES_REQUIRED arm ENVIRONMENT BROMIDE_TEST_STEP=23)
