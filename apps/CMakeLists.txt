add_subdirectory(common)
add_subdirectory(transfer)
add_subdirectory(bromide)
add_subdirectory(draw_examples)
