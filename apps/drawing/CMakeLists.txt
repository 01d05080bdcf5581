add_library(bromide_app_drawing STATIC canvas.cpp lettering.cpp)
target_include_directories(bromide_app_drawing PUBLIC ..)
target_link_libraries(bromide_app_drawing PUBLIC bromide)
bromide_warnings(bromide_app_drawing)
