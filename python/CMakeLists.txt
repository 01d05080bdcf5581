# The extension module. Bromide's own build adds this folder for the tests, and pyproject.toml builds it as a
# project of its own, for a wheel.

cmake_minimum_required(VERSION 3.25)
if(SKBUILD)
    project(bromide_python LANGUAGES C CXX)
    if(DEFINED ENV{BROMIDE_PREFIX})
        find_package(bromide REQUIRED COMPONENTS io PATHS $ENV{BROMIDE_PREFIX} NO_DEFAULT_PATH)
        install(PROGRAMS $ENV{BROMIDE_PREFIX}/bin/transfer DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
    else()
        # pip cannot be run from inside one of its own builds, so pyproject.toml has it install Halide.
        execute_process(
            COMMAND ${Python_EXECUTABLE} -c "import importlib.metadata as m; print(m.distribution('halide').locate_file('halide'))"
            OUTPUT_VARIABLE halide OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
        set(BROMIDE_HALIDE_ROOT ${halide} CACHE PATH "")
        set(BROMIDE_BUILD_APPS ON CACHE BOOL "")
        add_subdirectory(.. bromide EXCLUDE_FROM_ALL)
        install(TARGETS transfer DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
    endif()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_BINARY_DIR}/python_package/bromide)
nanobind_add_module(bromide_native NB_SUPPRESS_WARNINGS
    native/array.cpp native/exact_match.cpp native/grading.cpp native/module.cpp native/primitives.cpp native/tiles.cpp)
set_target_properties(bromide_native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(bromide_native PRIVATE bromide::bromide bromide::io)
# Of bromide::io it uses only .cube files, so it needs none of the photo libraries.
target_link_options(bromide_native PRIVATE LINKER:--as-needed)
nanobind_add_stub(bromide_native_stub MODULE _native OUTPUT ${package}/_native.pyi PYTHON_PATH ${package} DEPENDS bromide_native)

if(SKBUILD)
    if(TARGET transfer)
        add_dependencies(bromide_native transfer)
    endif()
    install(TARGETS bromide_native DESTINATION bromide COMPONENT python)
    install(FILES ${package}/_native.pyi DESTINATION bromide COMPONENT python)
else()
    bromide_warnings(bromide_native)
    # With the sources linked in beside the module, the tests and mypy have a whole package.
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/bromide bromide/*.py bromide/py.typed)
    file(MAKE_DIRECTORY ${package})
    foreach(source IN LISTS sources)
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/bromide/${source} ${package}/${source} SYMBOLIC)
    endforeach()
endif()
