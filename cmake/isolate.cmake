# Keeps Bromide's Halide runtime apart from any other in the same program. All of a runtime's functions and
# state are weak symbols, so two would silently merge. Renaming them leaves the archive's members separate,
# and the names of COMDAT groups follow their symbols.

if(CMAKE_SCRIPT_MODE_FILE)
    execute_process(COMMAND ${NM} --extern-only --format=posix ${RUNTIME}
        OUTPUT_VARIABLE of_runtime COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${NM} --extern-only --format=posix ${ARCHIVE}
        OUTPUT_VARIABLE of_archive COMMAND_ERROR_IS_FATAL ANY)
    # nm's --defined-only would leave out the weak variables of a Windows object too.
    string(REGEX REPLACE "\n[^ \n]+ U[^\n]*" "" of_runtime "\n${of_runtime}")
    string(REGEX MATCHALL "\n[^ \n]+ " names "${of_runtime}")
    # What runtime/halide_hooks.cpp adds to the runtime.
    string(REGEX MATCHALL "\nhalide_[a-z0-9_]+ " hooks "${of_archive}")
    list(APPEND names ${hooks})
    list(REMOVE_DUPLICATES names)
    list(TRANSFORM names REPLACE "\n(.*) " "\\1 bromide_\\1\n")
    if(WINDOWS)
        # Halide's code calls Microsoft's stack probe, and libgcc has the same under this name.
        list(APPEND names "__chkstk ___chkstk_ms\n")
    endif()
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
        COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -DRUNTIME=${runtime} -DWINDOWS=${WIN32}
                -DARCHIVE=$<TARGET_FILE:${library}> -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        VERBATIM)
endfunction()

# On Windows the runtime's functions are not weak, so those that runtime/halide_hooks.cpp replaces are made so.
function(bromide_weaken_hooks)
    get_property(runtime GLOBAL PROPERTY bromide_runtime_object)
    set(hooks error do_par_for device_malloc device_free copy_to_device)
    list(TRANSFORM hooks PREPEND --weaken-symbol=halide_)
    add_custom_command(OUTPUT ${runtime} APPEND COMMAND ${CMAKE_OBJCOPY} ${hooks} ${runtime})
endfunction()
