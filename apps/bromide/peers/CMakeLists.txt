# Optional plug-ins for `bromide bench`, which finds them beside itself. See docs/benchmarks.md for cuda.cu.

function(bromide_peer_plugin name)
    add_library(bromide_peers_${name} MODULE ${name}.cpp)
    target_include_directories(bromide_peers_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    set_target_properties(bromide_peers_${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    bromide_warnings(bromide_peers_${name})
    add_dependencies(bromide_command bromide_peers_${name})
endfunction()

bromide_peer_plugin(standard)

# An earlier release built this against the system's OpenCV, and it would race under the same name.
file(REMOVE ${PROJECT_BINARY_DIR}/bin/bromide_peers_opencv.so)

set(BROMIDE_PEER_PYTHON "" CACHE FILEPATH "A Python with the packages of benchmarks/requirements.txt, for `bromide bench`")
if(BROMIDE_PEER_PYTHON)
    set(Python_EXECUTABLE ${BROMIDE_PEER_PYTHON})
    find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Embed)
    bromide_peer_plugin(python)
    target_link_libraries(bromide_peers_python PRIVATE Python::Python ${CMAKE_DL_LIBS})
    target_compile_definitions(bromide_peers_python PRIVATE
        BROMIDE_PEER_PYTHON="${BROMIDE_PEER_PYTHON}" BROMIDE_PEER_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/python_peers.py")

    add_executable(time_png ${PROJECT_SOURCE_DIR}/benchmarks/time_png.cpp)
    target_link_libraries(time_png PRIVATE bromide::io)
    bromide_warnings(time_png)
endif()
