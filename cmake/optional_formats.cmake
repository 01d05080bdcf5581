# The libraries of the optional file formats are not linked, but loaded when the first such file is met. So a
# program starts as fast and links as it would without them, and the GPL's x265 is never a part of it.

# bromide_optional_format(<NAME> MODULES <pkg-config module>... SOURCES <file>...)
#
# Adds the option BROMIDE_WITH_<NAME>, and the sources if it is on and the modules are found. The code sees
# BROMIDE_WITH_<NAME> as 0 or 1, and the file to load for each library, such as BROMIDE_FILE_OF_webpmux.
function(bromide_optional_format name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "MODULES;SOURCES")
    option(BROMIDE_WITH_${name} "Build the ${name} format, if ${arg_MODULES} is found" ON)
    set(built 0)
    # The file to load is known by its soname, which a DLL does not have.
    if(BROMIDE_WITH_${name} AND NOT WIN32)
        pkg_check_modules(BROMIDE_${name} QUIET ${arg_MODULES})
        if(BROMIDE_${name}_FOUND)
            set(built 1)
        else()
            message(NOTICE "Building without ${name} files: pkg-config does not find ${arg_MODULES}")
        endif()
    endif()
    target_compile_definitions(bromide_io PRIVATE BROMIDE_WITH_${name}=${built})
    if(NOT built)
        return()
    endif()

    target_sources(bromide_io PRIVATE ${arg_SOURCES})
    target_include_directories(bromide_io SYSTEM PRIVATE ${BROMIDE_${name}_INCLUDE_DIRS})
    foreach(library file IN ZIP_LISTS BROMIDE_${name}_LIBRARIES BROMIDE_${name}_LINK_LIBRARIES)
        execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers ERROR_QUIET)
        if(headers MATCHES "SONAME +([^\n]+)")
            target_compile_definitions(bromide_io PRIVATE BROMIDE_FILE_OF_${library}="${CMAKE_MATCH_1}")
        endif()
    endforeach()
endfunction()
