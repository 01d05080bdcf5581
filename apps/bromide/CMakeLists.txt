find_package(nlohmann_json 3 REQUIRED)

function(bromide_command_settings target)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime)
    # The ops do the work. Optimising these templates any further would only slow the build.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
    bromide_warnings(${target})
endfunction()

# The subcommands that read no photo, which the tuner has too.
add_library(bromide_device_commands STATIC
    devices.cpp
    bench/bench.cpp
    bench/blur_cases.cpp
    bench/layout_cases.cpp
    bench/sequence_cases.cpp
    bench/look_cases.cpp
    bench/peer_plugins.cpp
    bench/photo_cases.cpp
    bench/primitive_cases.cpp
    bench/report.cpp
    bench/slider_cases.cpp
    bench/smooth_cases.cpp
    tune/findings.cpp
    tune/search.cpp
    tune/tune.cpp
    tune/workloads.cpp)
target_link_libraries(bromide_device_commands
    PUBLIC bromide_app_common
    PRIVATE nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
set_property(SOURCE tune/findings.cpp PROPERTY COMPILE_DEFINITIONS BROMIDE_RELEASE="${PROJECT_VERSION}")
bromide_command_settings(bromide_device_commands)

add_executable(bromide_command
    compare.cpp
    blur.cpp
    main.cpp
    smooth.cpp
    sheet/comparison.cpp
    sheet/sheet.cpp
    verify/core_checks.cpp
    verify/filter_checks.cpp
    verify/look_checks.cpp
    verify/verify.cpp)
set_target_properties(bromide_command PROPERTIES OUTPUT_NAME bromide)
target_link_libraries(bromide_command PRIVATE bromide_device_commands bromide_app_drawing)
bromide_command_settings(bromide_command)

add_library(bromide_candidates STATIC EXCLUDE_FROM_ALL tune/candidates.cpp)
target_link_libraries(bromide_candidates PRIVATE bromide)
bromide_command_settings(bromide_candidates)
bromide_link_candidates(bromide_candidates)
bromide_isolate(bromide_candidates)

# It is carried to other machines, so it brings its C++ library and drops the photo libraries.
add_executable(bromide_tuner EXCLUDE_FROM_ALL tune/main.cpp)
set_target_properties(bromide_tuner PROPERTIES OUTPUT_NAME bromide RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tuner)
target_link_libraries(bromide_tuner PRIVATE bromide_device_commands bromide_candidates)
target_link_options(bromide_tuner PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
bromide_command_settings(bromide_tuner)

add_subdirectory(peers)
