add_executable(draw_examples main.cpp landscape.cpp)
target_link_libraries(draw_examples PRIVATE bromide::io bromide_app_common)
bromide_warnings(draw_examples)
