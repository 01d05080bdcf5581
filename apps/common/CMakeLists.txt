find_package(CLI11 REQUIRED)

add_library(bromide_app_common STATIC
    command.cpp device_option.cpp file_options.cpp input_files.cpp messages.cpp number_option.cpp picture_files.cpp
    progress_line.cpp)
# Every call that the commands make to the operating system is in these.
if(WIN32)
    target_sources(bromide_app_common PRIVATE system/windows_names.cpp system/windows_process.cpp)
else()
    target_sources(bromide_app_common PRIVATE system/linux_names.cpp system/posix_process.cpp)
endif()
target_include_directories(bromide_app_common PUBLIC .. PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(bromide_app_common PUBLIC bromide bromide::io CLI11::CLI11)
bromide_warnings(bromide_app_common)

# Parsing arguments takes no time, and optimising CLI11 takes a minute.
target_compile_options(bromide_app_common PRIVATE -O0)
