add_executable(transfer darkroom.cpp frames.cpp main.cpp mask.cpp preview.cpp references.cpp sequences.cpp workers.cpp)
target_link_libraries(transfer PRIVATE bromide::io bromide_app_common bromide_app_drawing)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
bromide_warnings(transfer)
