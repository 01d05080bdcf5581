add_library(bromide STATIC
    checks.cpp
    device.cpp
    halide_hooks.cpp
    pieces.cpp
    pipeline_call.cpp
    raw_view.cpp
    sample_type.cpp
    storage.cpp
    variants.cpp
    warm_up.cpp
    devices/cuda.cpp
    devices/driver_owner.cpp
    devices/early_launch.cpp
    devices/gpu_driver.cpp
    devices/host.cpp
    devices/opencl.cpp
    devices/opencl_aliases.cpp
    devices/opencl_inventory.cpp
    devices/opencl_program.cpp
    devices/packed_kernels.cpp
    devices/thread_pool.cpp
    profiles/profiles.cpp
    profiles/selection.cpp)
add_library(bromide::bromide ALIAS bromide)
add_subdirectory(grading)
add_subdirectory(looks)
add_subdirectory(ops)
add_subdirectory(pixels)
add_subdirectory(system)

target_compile_features(bromide PUBLIC cxx_std_17)
target_include_directories(bromide
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(bromide SYSTEM PRIVATE ${bromide_halide_include})
target_compile_definitions(bromide PRIVATE
    BROMIDE_WITH_CUDA=$<BOOL:${BROMIDE_WITH_CUDA}> BROMIDE_WITH_OPENCL=$<BOOL:${BROMIDE_WITH_OPENCL}>)
target_link_libraries(bromide PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
bromide_warnings(bromide)

include(${PROJECT_SOURCE_DIR}/cmake/expand_variants.cmake)
bromide_link_variants(bromide)
add_subdirectory(helpers)

include(${PROJECT_SOURCE_DIR}/cmake/isolate.cmake)
bromide_isolate(bromide)
if(WIN32)
    bromide_weaken_hooks()
endif()
# A shared object that links Bromide does not export it, so each plug-in keeps its own and can be unloaded.
target_link_options(bromide INTERFACE "$<HOST_LINK:LINKER:--exclude-libs=libbromide.a:libbromide_io.a>")
