# Optional plug-ins for `bromide bench`, which finds them beside itself. See docs/performance.md for cuda.cu.

function(bromide_peer_plugin name)
    add_library(bromide_peers_${name} MODULE ${name}.cpp)
    target_include_directories(bromide_peers_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    set_target_properties(bromide_peers_${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    bromide_warnings(bromide_peers_${name})
    add_dependencies(bromide_command bromide_peers_${name})
endfunction()

bromide_peer_plugin(standard)

# By its parts, because Debian ships OpenCV's CMake package only with all of its modules.
find_path(BROMIDE_OPENCV_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 opencv5)
find_library(BROMIDE_OPENCV_CORE opencv_core)
find_library(BROMIDE_OPENCV_IMGPROC opencv_imgproc)
if(BROMIDE_OPENCV_INCLUDE AND BROMIDE_OPENCV_CORE AND BROMIDE_OPENCV_IMGPROC)
    add_library(bromide_opencv INTERFACE)
    target_include_directories(bromide_opencv SYSTEM INTERFACE ${BROMIDE_OPENCV_INCLUDE})
    target_link_libraries(bromide_opencv INTERFACE ${BROMIDE_OPENCV_IMGPROC} ${BROMIDE_OPENCV_CORE})
    bromide_peer_plugin(opencv)
    target_link_libraries(bromide_peers_opencv PRIVATE bromide_opencv)
endif()
