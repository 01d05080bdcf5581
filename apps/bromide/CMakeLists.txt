find_package(nlohmann_json 3 REQUIRED)

add_executable(bromide_command
    compare.cpp
    blur.cpp
    devices.cpp
    main.cpp
    smooth.cpp
    sheet/comparison.cpp
    sheet/sheet.cpp
    verify/core_checks.cpp
    verify/filter_checks.cpp
    verify/verify.cpp
    bench/bench.cpp
    bench/blur_cases.cpp
    bench/peer_plugins.cpp
    bench/photo_cases.cpp
    bench/primitive_cases.cpp
    bench/report.cpp
    bench/smooth_cases.cpp)
set_target_properties(bromide_command PROPERTIES OUTPUT_NAME bromide)
target_include_directories(bromide_command PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(bromide_command PRIVATE bromide_app_common bromide_app_drawing nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# The ops do the work. Optimising these templates any further would only slow the build.
target_compile_options(bromide_command PRIVATE -O1)
bromide_warnings(bromide_command)

add_subdirectory(peers)
