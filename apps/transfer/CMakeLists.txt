add_executable(transfer job.cpp main.cpp matching.cpp)
target_link_libraries(transfer PRIVATE bromide::io bromide_app_common)
bromide_warnings(transfer)
