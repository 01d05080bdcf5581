# bromide_test_on(<name> DEVICES <device>... COMMAND <program> <argument>...)
# The device `fake` is CUDA on the driver of fake_cuda.cpp.
function(bromide_test_on name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEVICES;COMMAND")
    foreach(device IN LISTS arg_DEVICES)
        set(environment BROMIDE_TEST_DEVICE=${device})
        if(device STREQUAL fake)
            set(environment BROMIDE_TEST_DEVICE=cuda LD_LIBRARY_PATH=$<TARGET_FILE_DIR:fake_cuda>)
        endif()
        add_test(NAME ${name}:${device} COMMAND ${arg_COMMAND})
        set_tests_properties(${name}:${device} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
    endforeach()
endfunction()

set(gpus cuda opencl)

function(bromide_fake_driver target library)
    add_library(${target} SHARED ${target}.cpp)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/runtime ..)
    target_include_directories(${target} SYSTEM PRIVATE ${bromide_halide_include})
    target_compile_definitions(${target} PRIVATE BROMIDE_WITH_CUDA=1 BROMIDE_WITH_OPENCL=1)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${library} SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${target})
    bromide_warnings(${target})
endfunction()

bromide_fake_driver(fake_cuda cuda)
bromide_fake_driver(fake_opencl OpenCL)
bromide_test_executable(fake_cuda_tests fake_cuda_test.cpp fake_capture_test.cpp LIBRARIES fake_cuda fake_opencl)
bromide_test_on(cuda_driver DEVICES fake COMMAND fake_cuda_tests)

bromide_test_executable(thread_tests threads_test.cpp pool_test.cpp)
bromide_test_on(threads DEVICES host COMMAND thread_tests)
bromide_test_on(threads DEVICES ${gpus} COMMAND thread_tests ~[host]~[pool])

bromide_test_executable(fork_tests fork_test.cpp)
bromide_test_on(fork DEVICES host COMMAND fork_tests [host])
bromide_test_on(fork_at_first_use DEVICES host COMMAND fork_tests [first-use])
bromide_test_on(fork DEVICES fake ${gpus} COMMAND fork_tests [gpu])

foreach(program thread_tests fork_tests)
    target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
endforeach()

bromide_test_executable(resource_tests large_test.cpp resources_test.cpp)
bromide_test_on(limits DEVICES host COMMAND resource_tests [host],[address-space])
bromide_test_on(cache DEVICES ${gpus} COMMAND resource_tests [gpu])
bromide_test_on(full_device DEVICES fake COMMAND resource_tests [full])
bromide_test_on(soak DEVICES host ${gpus} COMMAND resource_tests [soak])
bromide_test_on(large DEVICES host cuda COMMAND resource_tests [large])

bromide_test_executable(warm_up_tests warm_up_test.cpp)
bromide_test_on(warm_up DEVICES ${gpus} COMMAND warm_up_tests)

add_executable(outlive_main outlive_main.cpp)
target_include_directories(outlive_main PRIVATE ..)
target_link_libraries(outlive_main PRIVATE bromide)
bromide_warnings(outlive_main)
bromide_test_on(outlive_main DEVICES host fake ${gpus} COMMAND outlive_main)

add_library(test_plugin MODULE plugin.cpp)
target_link_libraries(test_plugin PRIVATE bromide)
bromide_warnings(test_plugin)
bromide_test_executable(plugin_tests plugin_test.cpp LIBRARIES ${CMAKE_DL_LIBS})
add_dependencies(plugin_tests test_plugin)
bromide_test_on(plugin DEVICES host ${gpus} COMMAND plugin_tests)
# Blocks in a thread's cache count as in use.
set_property(TEST plugin:host APPEND PROPERTY ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)
bromide_test_on(plugin DEVICES fake COMMAND plugin_tests [fake-cuda],[fork])
set_target_properties(test_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set_target_properties(plugin_tests PROPERTIES BUILD_RPATH $ORIGIN)

find_package(OpenCL REQUIRED)
bromide_test_executable(opencl_tests opencl_test.cpp LIBRARIES OpenCL::OpenCL)
bromide_test_on(adoption DEVICES opencl COMMAND opencl_tests)
# Two devices, and so a context of two.
set_property(TEST adoption:opencl APPEND PROPERTY ENVIRONMENT "POCL_DEVICES=basic pthread")

# Oclgrind serves here as a second platform, and below as a checker.
bromide_test_on(platforms DEVICES opencl COMMAND opencl_tests [platforms])
find_file(BROMIDE_OCLGRIND liboclgrind-rt-icd.so PATHS /usr/lib/oclgrind)
if(BROMIDE_OCLGRIND AND EXISTS /etc/OpenCL/vendors)
    set(vendors ${CMAKE_CURRENT_BINARY_DIR}/vendors)
    file(COPY /etc/OpenCL/vendors/ DESTINATION ${vendors} PATTERN mesa.icd EXCLUDE PATTERN rusticl.icd EXCLUDE)
    file(WRITE ${vendors}/oclgrind.icd "${BROMIDE_OCLGRIND}\n")
    set_property(TEST platforms:opencl APPEND PROPERTY ENVIRONMENT OCL_ICD_VENDORS=${vendors})
endif()

bromide_test_executable(oclgrind_tests oclgrind_test.cpp LIBRARIES OpenCL::OpenCL)
bromide_test_on(oclgrind DEVICES opencl COMMAND oclgrind_tests)
set(only_oclgrind ${CMAKE_CURRENT_BINARY_DIR}/only_oclgrind)
file(MAKE_DIRECTORY ${only_oclgrind})
if(BROMIDE_OCLGRIND)
    file(WRITE ${only_oclgrind}/oclgrind.icd "${BROMIDE_OCLGRIND}\n")
endif()
set_property(TEST oclgrind:opencl APPEND PROPERTY ENVIRONMENT
    OCL_ICD_VENDORS=${only_oclgrind} OCL_ICD_FILENAMES= OCLGRIND_CHECK_API=1 OCLGRIND_MAX_ERRORS=10)
set_tests_properties(oclgrind:opencl PROPERTIES FAIL_REGULAR_EXPRESSION "Kernel: |OpenCL runtime error|OCLGRIND FATAL")

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
    # It has no kernel of its own.
    set_source_files_properties(cuda_test.cu PROPERTIES LANGUAGE CXX)
    bromide_test_executable(cuda_tests cuda_test.cu LIBRARIES CUDA::cudart_static)
    bromide_test_on(adoption DEVICES cuda COMMAND cuda_tests)
else()
    bromide_test_on(adoption DEVICES cuda COMMAND sh -c "echo 'skipped: no CUDA toolkit' && exit 77")
endif()

# A program's own pipelines and runtime, linked before Bromide and after it.
bromide_halide_objects(own_generator_objects own_generator.cpp)
add_executable(own_generator)
target_link_libraries(own_generator PRIVATE own_generator_objects ${bromide_halide_generator_main} bromide_libhalide Threads::Threads)
add_custom_command(OUTPUT own_runtime.o ramp_host.o ramp_cuda.o ramp_opencl.o
    COMMAND own_generator -r own_runtime -e object -o . target=host-cuda-opencl
    COMMAND own_generator -g ramp -f ramp_host -e object -o . target=host-no_runtime
    COMMAND own_generator -g ramp -f ramp_cuda -e object -o . target=host-no_runtime-cuda-cuda_capability_70
    COMMAND own_generator -g ramp -f ramp_opencl -e object -o . target=host-no_runtime-opencl
    DEPENDS own_generator)
add_library(own_halide STATIC own_runtime.o ramp_host.o ramp_cuda.o ramp_opencl.o)
set_target_properties(own_halide PROPERTIES LINKER_LANGUAGE CXX)

add_library(two_runtimes OBJECT two_runtimes_test.cpp)
target_link_libraries(two_runtimes PRIVATE bromide_test_support)
target_include_directories(two_runtimes PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_include_directories(two_runtimes SYSTEM PRIVATE ${bromide_halide_include})
target_compile_options(two_runtimes PRIVATE -O0)
bromide_warnings(two_runtimes)
foreach(first own_halide bromide)
    add_executable(two_runtimes_${first}_first $<TARGET_OBJECTS:two_runtimes>)
    target_link_libraries(two_runtimes_${first}_first PRIVATE ${first} bromide_test_support own_halide)
    bromide_test_on(two_runtimes:${first}_first DEVICES host ${gpus} COMMAND two_runtimes_${first}_first)
endforeach()

include(sanitizers.cmake)
