# The tests of a Windows build, besides the core's: its own, and those of other folders that need no Linux.

add_library(test_plugin MODULE ../embedding/plugin.cpp)
target_link_libraries(test_plugin PRIVATE bromide)
set_target_properties(test_plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_custom_command(OUTPUT own_runtime.obj COMMAND bromide_emit_runtime -r own_runtime -e object -o . target=x86-64-windows)
bromide_add_test(system_tests windows_system_test.cpp own_runtime.obj)
target_include_directories(system_tests SYSTEM PRIVATE ${bromide_halide_include})
target_link_options(system_tests PRIVATE LINKER:--defsym=__chkstk=___chkstk_ms)
add_dependencies(system_tests test_plugin)

add_library(fake_cuda SHARED ../embedding/fake_cuda.cpp)
target_include_directories(fake_cuda PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/runtime ..)
target_include_directories(fake_cuda SYSTEM PRIVATE ${bromide_halide_include})
target_compile_definitions(fake_cuda PRIVATE BROMIDE_WITH_CUDA=1 BROMIDE_WITH_OPENCL=1)
set_target_properties(fake_cuda PROPERTIES PREFIX "" OUTPUT_NAME nvcuda)
target_link_options(fake_cuda PRIVATE LINKER:--exclude-libs=ALL)
bromide_add_test(fake_cuda_tests windows_driver_test.cpp LIBRARIES fake_cuda)
set_target_properties(fake_cuda fake_cuda_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY fake_cuda)

add_executable(outlive_main ../embedding/outlive_main.cpp)
target_include_directories(outlive_main PRIVATE ..)
target_link_libraries(outlive_main PRIVATE bromide)
add_test(NAME outlive_main COMMAND outlive_main)

if(NOT BROMIDE_BUILD_APPS)
    return()
endif()

add_library(io_fixtures STATIC ../io/fixtures.cpp)
target_link_libraries(io_fixtures PUBLIC bromide::io)

add_executable(child windows_child.cpp)
target_link_options(child PRIVATE -municode)
bromide_warnings(child)
bromide_add_test(file_tests windows_files_test.cpp windows_child_process_test.cpp LIBRARIES io_fixtures)
target_include_directories(file_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime/io)
add_dependencies(file_tests child)

add_test(NAME transfer_command
    COMMAND ${BROMIDE_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py
            ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:transfer> ${CMAKE_OBJDUMP} ${PROJECT_SOURCE_DIR}/docs/pictures)

if(BROMIDE_SHORT_FORM)
    return()
endif()

bromide_add_test(look_tests
    ../grading/grade_test.cpp ../grading/mask_test.cpp ../grading/photos_test.cpp
    ../looks/apply_test.cpp ../looks/fit_test.cpp ../looks/floats_test.cpp ../looks/sequence_test.cpp
    ../looks/method_inputs_test.cpp ../looks/methods_test.cpp ../looks/scenes.cpp ../looks/shots_test.cpp
    LIBRARIES bromide::io)

find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)
bromide_add_test(codec_tests
    ../io/attachments_test.cpp ../io/conversion_test.cpp ../io/foreign_inputs.cpp ../io/metadata_test.cpp
    ../io/png_bands_test.cpp ../io/texts_test.cpp
    LIBRARIES io_fixtures JPEG::JPEG ZLIB::ZLIB PkgConfig::BROMIDE_LCMS2)
