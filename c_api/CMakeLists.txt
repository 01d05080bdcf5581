add_library(bromide_c SHARED
    cube_files.cpp
    curves.cpp
    descriptions.cpp
    devices.cpp
    filters.cpp
    grading.cpp
    looks.cpp
    pixels.cpp
    sequences.cpp
    status.cpp
    sums.cpp
    tiles.cpp)
add_library(bromide::c ALIAS bromide_c)

# SOVERSION changes only if a program that was linked before would break.
set_target_properties(bromide_c PROPERTIES
    EXPORT_NAME c VERSION 1.0.0 SOVERSION 1 CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(bromide_c
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_compile_definitions(bromide_c PRIVATE
    BROMIDE_BUILDING_C_API BROMIDE_VERSION="${PROJECT_VERSION}" BROMIDE_WITH_IO=$<BOOL:${BROMIDE_WITH_IO}>)
if(BROMIDE_WITH_IO)
    target_link_libraries(bromide_c PRIVATE bromide_io)
endif()
target_link_libraries(bromide_c PRIVATE bromide)
bromide_warnings(bromide_c)

if(WIN32)
    set_target_properties(bromide_c PROPERTIES PREFIX "")
else()
    # Of bromide::io it uses only .cube files, so it needs none of the photo libraries.
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(bromide_c PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed LINKER:--no-undefined)
    set_target_properties(bromide_c PROPERTIES LINK_DEPENDS ${exports})
endif()
