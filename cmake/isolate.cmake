# Keeps Bromide's Halide runtime apart from any other in the same program. All of a runtime's functions and
# state are weak symbols, so two would silently merge. Renaming them leaves the archive's members separate,
# and the names of COMDAT groups follow their symbols.

if(CMAKE_SCRIPT_MODE_FILE)
    execute_process(COMMAND ${NM} --extern-only --defined-only --format=posix ${RUNTIME}
        OUTPUT_VARIABLE of_runtime COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${NM} --extern-only --format=posix ${ARCHIVE}
        OUTPUT_VARIABLE of_archive COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "\n[A-Za-z0-9_]+ " names "\n${of_runtime}")
    # What runtime/halide_hooks.cpp adds to the runtime.
    string(REGEX MATCHALL "\nhalide_[a-z0-9_]+ " hooks "${of_archive}")
    list(APPEND names ${hooks})
    list(REMOVE_DUPLICATES names)
    list(TRANSFORM names REPLACE "\n(.*) " "\\1 bromide_\\1\n")
    file(WRITE ${ARCHIVE}.renames ${names})
    execute_process(COMMAND ${OBJCOPY} --redefine-syms=${ARCHIVE}.renames ${ARCHIVE} COMMAND_ERROR_IS_FATAL ANY)
    file(REMOVE ${ARCHIVE}.renames)
    return()
endif()

# For each static library that holds generated objects, or code that calls Halide's runtime.
function(bromide_isolate library)
    get_property(runtime GLOBAL PROPERTY bromide_runtime_object)
    # objcopy cannot rename what link-time optimisation has yet to compile.
    set_target_properties(${library} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    target_compile_options(${library} PRIVATE -fno-lto)
    add_custom_command(TARGET ${library} POST_BUILD
        COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -DRUNTIME=${runtime}
                -DARCHIVE=$<TARGET_FILE:${library}> -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        VERBATIM)
endfunction()
