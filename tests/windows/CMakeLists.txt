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
bromide_add_test(fake_cuda_tests windows_driver_test.cpp LIBRARIES fake_cuda)
set_target_properties(fake_cuda fake_cuda_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY fake_cuda)

add_executable(outlive_main ../embedding/outlive_main.cpp)
target_include_directories(outlive_main PRIVATE ..)
target_link_libraries(outlive_main PRIVATE bromide)
add_test(NAME outlive_main COMMAND outlive_main)

bromide_add_test(look_tests ../looks/apply_test.cpp ../looks/fit_test.cpp ../looks/floats_test.cpp ../looks/sequence_test.cpp)
