# Tests that run whole programs, and build the examples against an installed copy and a package.

add_test(NAME bromide_command
    COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py $<TARGET_FILE:bromide_command>)

if(TARGET bromide_peers_python)
    add_test(NAME bench_peers:host
        COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/peers_test.py $<TARGET_FILE:bromide_command>)
endif()

add_test(NAME readme COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/readme_test.py ${PROJECT_SOURCE_DIR})

add_test(NAME manual
    COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py $<TARGET_FILE:transfer> $<TARGET_FILE:bromide_command>)

add_executable(one_look one_look.cpp)
target_link_libraries(one_look PRIVATE bromide)
target_link_options(one_look PRIVATE -s)
bromide_warnings(one_look)
add_test(NAME size COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/size_test.py $<TARGET_FILE:one_look>)

add_test(NAME empty_selections
    COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/empty_selection_test.py
            ${CMAKE_COMMAND} ${CMAKE_CTEST_COMMAND} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})

foreach(device host cuda opencl)
    add_test(NAME vector_add:${device} COMMAND vector_add ${device})
    set_tests_properties(vector_add:${device} PROPERTIES SKIP_REGULAR_EXPRESSION "cannot open ${device}")
endforeach()

foreach(gpu cuda opencl)
    add_test(NAME verify:${gpu} COMMAND bromide_command verify --device ${gpu})
    set_tests_properties(verify:${gpu} PROPERTIES SKIP_REGULAR_EXPRESSION "cannot open ${gpu}" DEPENDS device_tests:${gpu})
endforeach()

# A driver made to compute the wrong thing: PoCL's compiler is told that every block is the first.
# PoCL's device is named pthread or cpu; another is a skip.
add_test(NAME verify:finds_a_mismatch COMMAND bromide_command verify --device opencl --only "^add float32")
set_tests_properties(verify:finds_a_mismatch PROPERTIES
    ENVIRONMENT "POCL_EXTRA_BUILD_FLAGS=-Dget_group_id=get_global_offset"
    PASS_REGULAR_EXPRESSION "MISMATCH.*1 of 1 checks failed" SKIP_REGULAR_EXPRESSION "cannot open opencl|opencl:[0-9]+: [^pc]")

set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)

set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)
add_test(NAME package
    COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py
            ${CMAKE_CPACK_COMMAND} ${CMAKE_CXX_COMPILER} ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${packages})
set_tests_properties(package PROPERTIES FIXTURES_SETUP installed)

add_test(NAME fetch_content
    COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/fetch_content_test.py
            ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${bromide_halide_root} "${BROMIDE_OBJECT_CACHE}")
set_tests_properties(fetch_content PROPERTIES ENVIRONMENT CMAKE_GENERATOR=${CMAKE_GENERATOR})

function(build_example name prefix)
    add_test(NAME example:${name}:build
        COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${PROJECT_SOURCE_DIR}/examples/${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}
                --build-generator ${CMAKE_GENERATOR} --build-options -DCMAKE_PREFIX_PATH=${prefix} ${ARGN})
    set_tests_properties(example:${name}:build PROPERTIES FIXTURES_REQUIRED installed FIXTURES_SETUP example_${name})
endfunction()

function(run_example name test program)
    add_test(NAME example:${name}:${test} COMMAND ${CMAKE_CURRENT_BINARY_DIR}/${name}/${program} ${ARGN})
    set_tests_properties(example:${name}:${test} PROPERTIES FIXTURES_REQUIRED example_${name})
endfunction()

# It is told nothing of Halide.
build_example(library ${packages}/deb/usr)
set(pictures ${PROJECT_SOURCE_DIR}/docs/pictures)
run_example(library run match_photo ${pictures}/source.png ${pictures}/reference.png matched.jpg)
run_example(library buffer buffer ${pictures}/source.png ${pictures}/reference.png from_buffer.png)
run_example(library grade grade ${pictures}/source.png ${pictures}/reference.png graded.jpg look.cube)
run_example(library deflicker deflicker steady ${pictures}/source.png ${pictures}/result.png)
run_example(library one_call one_call ${pictures}/source.png ${pictures}/reference.png one_call.png)
run_example(library filters filters ${pictures}/source.png)
run_example(library formats to_srgb)
set_tests_properties(example:library:formats PROPERTIES PASS_REGULAR_EXPRESSION "PNG: read and written")

# `pages` reads the TIFF that `to_srgb` writes.
run_example(library to_srgb to_srgb ${pictures}/source.png source.tif)
run_example(library pages pages source.tif ${pictures}/reference.png matched.tif)
set_tests_properties(example:library:to_srgb PROPERTIES FIXTURES_SETUP example_tiff)
set_property(TEST example:library:pages APPEND PROPERTY FIXTURES_REQUIRED example_tiff)
set_tests_properties(example:library:to_srgb example:library:pages PROPERTIES
    SKIP_REGULAR_EXPRESSION "this build of Bromide has no TIFF")

# `clip` applies the look that `grade` writes.
add_test(NAME example:library:clip
    COMMAND sh -c "ffmpeg -nostdin -v error -y -f lavfi -i testsrc=s=64x48:d=0.2 clip.mp4 && library/clip clip.mp4 look.cube graded.mp4")
set_tests_properties(example:library:grade PROPERTIES FIXTURES_SETUP example_cube)
set_tests_properties(example:library:clip PROPERTIES
    FIXTURES_REQUIRED "example_library;example_cube" SKIP_REGULAR_EXPRESSION "ffmpeg: (command )?not found")

if(TARGET bromide_c)
    build_example(c ${packages}/deb/usr)
    run_example(c run grade_in_c)
endif()

build_example(grading ${prefix})
run_example(grading run grading ${pictures}/source.png ${pictures}/reference.png)

if(TARGET bromide_opencv)
    build_example(opencv ${prefix})
    run_example(opencv run wrap_mat)
endif()

find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
    build_example(cuda_buffer ${prefix} -DCMAKE_CUDA_COMPILER=${CUDAToolkit_NVCC_EXECUTABLE})
    run_example(cuda_buffer run own_buffer)
else()
    add_test(NAME example:cuda_buffer:run COMMAND ${CMAKE_COMMAND} -E echo "no CUDA toolkit")
endif()
set_tests_properties(example:cuda_buffer:run PROPERTIES SKIP_REGULAR_EXPRESSION "no CUDA toolkit|cannot open cuda")

build_example(halide_generator ${prefix} -DBROMIDE_HALIDE_ROOT=${bromide_halide_root})
run_example(halide_generator host check_host)
foreach(gpu opencl cuda)
    string(REPLACE cuda cuda-cuda_capability_70 features ${gpu})
    add_test(NAME example:halide_generator:${gpu}
        COMMAND sh -c "$<TARGET_FILE:vector_add> ${gpu} && ${CMAKE_CURRENT_BINARY_DIR}/halide_generator/check_host-${features}")
    set_tests_properties(example:halide_generator:${gpu} PROPERTIES
        FIXTURES_REQUIRED example_halide_generator SKIP_REGULAR_EXPRESSION "cannot open ${gpu}")
endforeach()

# The examples' sources, so that warnings and clang-tidy reach them.
add_library(bromide_example_sources OBJECT
    ${PROJECT_SOURCE_DIR}/examples/grading/main.cpp
    ${PROJECT_SOURCE_DIR}/examples/library/buffer.cpp
    ${PROJECT_SOURCE_DIR}/examples/library/clip.cpp
    ${PROJECT_SOURCE_DIR}/examples/library/deflicker.cpp
    ${PROJECT_SOURCE_DIR}/examples/library/filters.cpp
    ${PROJECT_SOURCE_DIR}/examples/library/grade.cpp
    ${PROJECT_SOURCE_DIR}/examples/library/main.cpp
    ${PROJECT_SOURCE_DIR}/examples/library/one_call.cpp
    ${PROJECT_SOURCE_DIR}/examples/library/pages.cpp
    ${PROJECT_SOURCE_DIR}/examples/library/to_srgb.cpp
    ${PROJECT_SOURCE_DIR}/examples/halide_generator/generator.cpp
    ${PROJECT_SOURCE_DIR}/examples/halide_generator/main.cpp)
target_link_libraries(bromide_example_sources PRIVATE bromide::halide)
target_compile_options(bromide_example_sources PRIVATE -O0)
bromide_warnings(bromide_example_sources)
if(TARGET bromide_opencv)
    target_sources(bromide_example_sources PRIVATE ${PROJECT_SOURCE_DIR}/examples/opencv/main.cpp)
    target_link_libraries(bromide_example_sources PRIVATE bromide_opencv)
endif()
