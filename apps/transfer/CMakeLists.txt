add_library(bromide_app_transfer STATIC darkroom.cpp frames.cpp mask.cpp preview.cpp references.cpp sequences.cpp workers.cpp)
target_link_libraries(bromide_app_transfer PUBLIC bromide_app_common bromide_app_drawing)
bromide_warnings(bromide_app_transfer)

add_executable(transfer main.cpp)
target_link_libraries(transfer PRIVATE bromide_app_transfer)
target_compile_options(transfer PRIVATE -O0)
bromide_warnings(transfer)
