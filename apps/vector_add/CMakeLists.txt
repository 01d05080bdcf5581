add_executable(vector_add main.cpp)
target_link_libraries(vector_add PRIVATE bromide)
bromide_warnings(vector_add)
