add_library(bromide_app_transfer STATIC
    choices.cpp
    faults.cpp
    fixed_look.cpp
    folders.cpp
    frame_steps.cpp
    frames.cpp
    mask_file.cpp
    preview.cpp
    references.cpp
    sequences.cpp
    workers.cpp)
target_link_libraries(bromide_app_transfer PUBLIC bromide_app_common bromide_app_drawing)
bromide_warnings(bromide_app_transfer)

add_executable(transfer main.cpp usage.cpp)
target_link_libraries(transfer PRIVATE bromide_app_transfer)
target_compile_options(transfer PRIVATE -O0)
bromide_warnings(transfer)
