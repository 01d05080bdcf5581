find_package(CLI11 REQUIRED)

add_library(bromide_app_common STATIC
    command.cpp device_option.cpp file_options.cpp input_files.cpp messages.cpp number_option.cpp picture_files.cpp
    progress_line.cpp)
target_include_directories(bromide_app_common PUBLIC ..)
target_link_libraries(bromide_app_common PUBLIC bromide bromide::io CLI11::CLI11)
bromide_warnings(bromide_app_common)

# Parsing arguments takes no time, and optimising CLI11 takes a minute.
target_compile_options(bromide_app_common PRIVATE -O0)
