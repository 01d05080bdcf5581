# Defines bromide::bromide, and the parts below whose dependencies are found. Naming one under COMPONENTS
# makes its absence an error.
#
#   io       bromide::io. Needs libpng, libjpeg, Little CMS 2 and libexif.
#   c        bromide::c, the shared library for C. It needs nothing else, not even a C++ compiler.
#   halide   bromide::halide, and bromide::halide_generator, which adds a generator's main(). Needs Halide 21:
#            find it first, or set BROMIDE_HALIDE_ROOT.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/bromide-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/bromide_c-targets.cmake OPTIONAL)

find_package(PNG QUIET)
find_package(JPEG QUIET)
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
    pkg_check_modules(BROMIDE_LCMS2 QUIET IMPORTED_TARGET lcms2)
    pkg_check_modules(BROMIDE_EXIF QUIET IMPORTED_TARGET libexif)
endif()
if(PNG_FOUND AND JPEG_FOUND AND BROMIDE_LCMS2_FOUND AND BROMIDE_EXIF_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/bromide_io-targets.cmake OPTIONAL)
endif()

if(TARGET Halide::Generator)
    set(bromide_halide_compiler Halide::Halide)
    set(bromide_halide_main Halide::Generator)
else()
    set(bromide_halide_compiler "")
    find_path(BROMIDE_HALIDE_INCLUDE Halide.h HINTS ${BROMIDE_HALIDE_ROOT}/include)
    find_library(BROMIDE_HALIDE_LIBRARY Halide HINTS ${BROMIDE_HALIDE_ROOT} PATH_SUFFIXES lib64 lib)
    find_library(BROMIDE_HALIDE_MAIN Halide_GenGen HINTS ${BROMIDE_HALIDE_ROOT} PATH_SUFFIXES lib64 lib)
    if(BROMIDE_HALIDE_INCLUDE AND BROMIDE_HALIDE_LIBRARY AND BROMIDE_HALIDE_MAIN)
        if(NOT TARGET bromide::libhalide)
            add_library(bromide::libhalide SHARED IMPORTED)
            set_target_properties(bromide::libhalide PROPERTIES
                IMPORTED_LOCATION ${BROMIDE_HALIDE_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${BROMIDE_HALIDE_INCLUDE})
        endif()
        set(bromide_halide_compiler bromide::libhalide)
        set(bromide_halide_main ${BROMIDE_HALIDE_MAIN})
    endif()
endif()
if(bromide_halide_compiler AND NOT TARGET bromide::halide AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/bromide_halide-targets.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/bromide_halide-targets.cmake)
    target_link_libraries(bromide::halide INTERFACE ${bromide_halide_compiler} Threads::Threads)
    add_library(bromide::halide_generator INTERFACE IMPORTED)
    target_link_libraries(bromide::halide_generator INTERFACE ${bromide_halide_main} bromide::halide)
endif()

foreach(component IN LISTS bromide_FIND_COMPONENTS)
    if(TARGET bromide::${component})
        set(bromide_${component}_FOUND TRUE)
    elseif(bromide_FIND_REQUIRED_${component})
        set(bromide_FOUND FALSE)
        set(bromide_NOT_FOUND_MESSAGE "bromide::${component} was not built, or its dependencies are missing; see ${CMAKE_CURRENT_LIST_FILE}")
    endif()
endforeach()
