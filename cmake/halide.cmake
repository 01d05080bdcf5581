# Finds Halide 21, or takes its makers' wheel from PyPI, and defines bromide_libhalide.
# Halide's own CMake package is not used: it needs CMake 3.28, and makes an archive per pipeline.

set(BROMIDE_HALIDE_ROOT "" CACHE PATH "An installed Halide 21. When empty, the PyPI wheel goes into the build folder")
set(BROMIDE_GENERATORS_FROM "" CACHE PATH "A native build folder of these sources, whose generators and Halide to use")

set(bromide_halide_root ${BROMIDE_HALIDE_ROOT})
if(BROMIDE_GENERATORS_FROM)
    include(${BROMIDE_GENERATORS_FROM}/generators/import.cmake OPTIONAL RESULT_VARIABLE imported)
    if(NOT imported)
        message(FATAL_ERROR "BROMIDE_GENERATORS_FROM is not a native build of Bromide: ${BROMIDE_GENERATORS_FROM}")
    endif()
elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "Generators run on the building machine. Build Bromide natively, or just its target "
        "bromide_generators, and name that build folder in BROMIDE_GENERATORS_FROM")
endif()
if(NOT bromide_halide_root)
    set(wheel_folder ${PROJECT_BINARY_DIR}/halide-21.0.0)
    set(bromide_halide_root ${wheel_folder}/halide)
    if(NOT EXISTS ${bromide_halide_root}/include/Halide.h)
        find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
        message(STATUS "Installing Halide 21.0.0 from PyPI into ${wheel_folder}")
        execute_process(
            COMMAND ${Python3_EXECUTABLE} -m pip install --quiet --disable-pip-version-check --no-deps --upgrade
                    --only-binary=:all: --target ${wheel_folder} halide==21.0.0
            COMMAND_ERROR_IS_FATAL ANY)
    endif()
endif()

set(bromide_halide_include ${bromide_halide_root}/include)
file(STRINGS ${bromide_halide_include}/HalideRuntime.h is_halide_21 REGEX "define HALIDE_VERSION_MAJOR 21$")
if(NOT is_halide_21)
    message(FATAL_ERROR "Bromide needs Halide 21, and ${bromide_halide_root} holds another version")
endif()

# Only generators link Halide's libraries, and a cross build makes none.
if(CMAKE_CROSSCOMPILING)
    return()
endif()

set(where PATHS ${bromide_halide_root} PATH_SUFFIXES lib64 lib NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
find_library(bromide_halide_library Halide ${where})
find_library(bromide_halide_generator_main Halide_GenGen ${where})

add_library(bromide_libhalide SHARED IMPORTED GLOBAL)
set_target_properties(bromide_libhalide PROPERTIES
    IMPORTED_LOCATION ${bromide_halide_library}
    INTERFACE_INCLUDE_DIRECTORIES ${bromide_halide_include})
