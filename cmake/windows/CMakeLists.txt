# A project of its own, which installs for MinGW-w64 what Bromide needs and Debian does not build for it.

cmake_minimum_required(VERSION 3.25)
project(bromide_windows_libraries LANGUAGES C)

include(ExternalProject)

set(sources ${PROJECT_BINARY_DIR}/sources)
if(NOT EXISTS ${sources}/libexif)
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/fetch_sources.sh ${sources} libpng1.6 libjpeg-turbo lcms2 libexif
        COMMAND_ERROR_IS_FATAL ANY)
endif()

# Builds a package with its own CMake files.
function(build_with_cmake package)
    ExternalProject_Add(${package} SOURCE_DIR ${sources}/${package}
        CMAKE_ARGS --toolchain ${CMAKE_TOOLCHAIN_FILE} -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-O2
                   -DCMAKE_INSTALL_PREFIX=${CMAKE_INSTALL_PREFIX} ${ARGN}
        LOG_CONFIGURE ON LOG_BUILD ON LOG_INSTALL ON LOG_OUTPUT_ON_FAILURE ON)
endfunction()

build_with_cmake(libpng1.6 -DPNG_SHARED=OFF -DPNG_EXECUTABLES=OFF -DPNG_TESTS=OFF)
build_with_cmake(libjpeg-turbo -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON)

# Compiles all the C files in a folder of a package, which takes less time than its Autotools take to start.
function(build_directly package library folder)
    file(GLOB_RECURSE files ${sources}/${package}/${folder}/*.c)
    add_library(${library} STATIC ${files})
    target_compile_options(${library} PRIVATE -O2)
    file(STRINGS ${sources}/${package}/debian/changelog newest_change LIMIT_COUNT 1)
    string(REGEX MATCH "\\(([0-9.]+)" unused "${newest_change}")
    file(WRITE ${PROJECT_BINARY_DIR}/${package}.pc
        "Name: ${package}\nDescription: ${package} for MinGW-w64\nVersion: ${CMAKE_MATCH_1}\n"
        "Cflags: -I\${pcfiledir}/../../include\nLibs: -L\${pcfiledir}/.. -l${library}\n")
    install(TARGETS ${library})
    install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION lib/pkgconfig)
endfunction()

build_directly(lcms2 lcms2 src)
target_include_directories(lcms2 PRIVATE ${sources}/lcms2/include)
install(DIRECTORY ${sources}/lcms2/include/ TYPE INCLUDE FILES_MATCHING PATTERN *.h)

# These are the two headers that libexif's Autotools would write.
file(CONFIGURE OUTPUT exif/config.h CONTENT "#define GETTEXT_PACKAGE \"libexif\"\n")
file(CONFIGURE OUTPUT exif/libexif/_stdint.h CONTENT "#include <stdint.h>\n")
build_directly(libexif exif libexif)
target_include_directories(exif PRIVATE ${sources}/libexif ${PROJECT_BINARY_DIR}/exif)
install(DIRECTORY ${sources}/libexif/libexif ${PROJECT_BINARY_DIR}/exif/libexif TYPE INCLUDE FILES_MATCHING PATTERN *.h)

# Catch2 and CLI11 are only headers, so Debian's serve. They are copied to part them from Linux's headers.
install(DIRECTORY /usr/include/catch2 /usr/include/CLI TYPE INCLUDE)
foreach(package Catch2 CLI11)
    file(CONFIGURE OUTPUT ${package}Config.cmake CONTENT [[
add_library(@package@::@package@ INTERFACE IMPORTED)
target_include_directories(@package@::@package@ INTERFACE ${CMAKE_CURRENT_LIST_DIR}/../../../include)
]] @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${package}Config.cmake DESTINATION lib/cmake/${package})
endforeach()
