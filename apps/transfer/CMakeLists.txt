add_library(bromide_app_transfer STATIC
    bands.cpp
    choices.cpp
    faults.cpp
    fixed_look.cpp
    folders.cpp
    input.cpp
    job.cpp
    looks_in_file.cpp
    mask_file.cpp
    output.cpp
    page_steps.cpp
    preview.cpp
    references.cpp
    source_files.cpp
    workers.cpp)
target_link_libraries(bromide_app_transfer PUBLIC bromide_app_common bromide_app_drawing)
bromide_warnings(bromide_app_transfer)

add_executable(transfer main.cpp usage.cpp)
target_link_libraries(transfer PRIVATE bromide_app_transfer)
target_compile_options(transfer PRIVATE -O0)
bromide_warnings(transfer)
