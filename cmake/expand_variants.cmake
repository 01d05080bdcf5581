# Turns the rows of variants.cmake, and the other forms that profiles ask for, into build rules and C++ rows.
#
# A variant's key is <op>/<input>/<output>/<channels>/<mode>/<backend>. A form is a key with schedule
# parameters, and is named after both, so that all who ask for the same form share one object.

set(BROMIDE_VARIANT_FILTER . CACHE STRING "Build only the variants whose names match, while working on one op")
set(BROMIDE_WIDE_VECTOR_FILTER . CACHE STRING "Compile only the variants whose keys match for AVX2 and AVX-512 too")
set(BROMIDE_OBJECT_CACHE "" CACHE PATH "A folder in which several builds share their generated objects")

include(${CMAKE_CURRENT_LIST_DIR}/read_profiles.cmake)

set(bromide_generated ${PROJECT_BINARY_DIR}/generated CACHE INTERNAL "")
file(MAKE_DIRECTORY ${bromide_generated})

if(WIN32)
    set(bromide_base_target x86-64-windows CACHE INTERNAL "")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    set(bromide_base_target arm-64-linux CACHE INTERNAL "")
else()
    set(bromide_base_target x86-64-linux CACHE INTERNAL "")
endif()

function(bromide_halide_targets key op backend types out)
    set(common ${bromide_base_target}-no_runtime-no_bounds_query-user_context)
    # Asserts would cost instructions inside kernels. Failed runtime calls still reach the error hook.
    get_property(unchecked GLOBAL PROPERTY bromide_unchecked_${op})
    if(unchecked OR NOT backend STREQUAL host)
        string(APPEND common -no_asserts)
    endif()
    if(backend STREQUAL cuda)
        set(targets ${common}-cuda-cuda_capability_70)
    elseif(backend STREQUAL opencl AND float64 IN_LIST types)
        set(targets ${common}-opencl-cl_doubles)
    elseif(backend STREQUAL opencl)
        set(targets ${common}-opencl)
    elseif(bromide_base_target MATCHES ^x86-64 AND key MATCHES "${BROMIDE_WIDE_VECTOR_FILTER}")
        # Best first: Halide's wrapper takes the first that the CPU can run.
        set(targets ${common}-avx-avx2-avx512-avx512_skylake-f16c-fma-sse41 ${common}-avx-avx2-f16c-fma-sse41 ${common})
        get_property(permutes GLOBAL PROPERTY bromide_permutes_${key})
        if(permutes)
            list(PREPEND targets ${common}-avx-avx2-avx512-avx512_cannonlake-avx512_skylake-f16c-fma-sse41)
        endif()
    else()
        set(targets ${common})
    endif()
    set(${out} ${targets} PARENT_SCOPE)
endfunction()

# The rule that makes `objects` by running `generator` with the remaining arguments.
function(bromide_generate label generator objects)
    add_custom_command(OUTPUT ${objects}
        COMMAND ${CMAKE_COMMAND} -DGENERATOR=$<TARGET_FILE:${generator}> "-DARGUMENTS=${ARGN}" "-DOBJECTS=${objects}"
                -DFOLDER=${bromide_generated} -DSHARED=${BROMIDE_OBJECT_CACHE}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/generate.cmake
        DEPENDS ${generator} $<TARGET_FILE:${generator}>
        COMMENT "Generating ${label}"
        VERBATIM)
endfunction()

# Sets `name` and the C++ `row` of a form, or empties them if this build leaves the variant out. The first
# request for a form also makes its rule, and adds its objects to the global property `collection`.
function(bromide_form key parameters collection)
    set(name "" PARENT_SCOPE)
    set(row "" PARENT_SCOPE)
    string(REPLACE / ";" fields ${key})
    list(POP_FRONT fields op input output channels mode backend)
    string(MAKE_C_IDENTIFIER bromide_${key} name)
    string(TOUPPER BROMIDE_WITH_${backend} wanted)
    if(NOT name MATCHES "${BROMIDE_VARIANT_FILTER}" OR (DEFINED ${wanted} AND NOT ${wanted}))
        return()
    endif()

    list(SORT parameters)
    list(JOIN parameters " " words)
    if(parameters)
        string(MAKE_C_IDENTIFIER "${name} ${words}" name)
    endif()
    string(REPLACE any 0 channels ${channels})
    set(name ${name} PARENT_SCOPE)
    set(row "BROMIDE_VARIANT(${name}, ${op}, ${input}, ${output}, ${channels}, ${mode}, ${backend}, \"${words}\")\n" PARENT_SCOPE)

    get_property(made GLOBAL PROPERTY ${name}_made)
    if(made)
        return()
    endif()
    set_property(GLOBAL PROPERTY ${name}_made TRUE)

    bromide_halide_targets(${key} ${op} ${backend} "${input};${output}" targets)
    if(targets MATCHES ";")
        list(TRANSFORM targets REPLACE ".+" ${bromide_generated}/${name}-\\0${CMAKE_C_OUTPUT_EXTENSION} OUTPUT_VARIABLE objects)
        list(APPEND objects ${bromide_generated}/${name}_wrapper${CMAKE_C_OUTPUT_EXTENSION})
    else()
        set(objects ${bromide_generated}/${name}${CMAKE_C_OUTPUT_EXTENSION})
    endif()
    list(JOIN targets , targets)

    get_property(generator GLOBAL PROPERTY bromide_generator_of_${op})
    bromide_generate(${name} ${generator} "${objects}" -g ${op} -f ${name} target=${targets}
        input_type=${input} output_type=${output} fixed_channels=${channels} mode=${mode} ${parameters})
    set_property(GLOBAL APPEND PROPERTY ${collection} ${objects})
endfunction()

# Puts a form in the library, and appends its name, quoted for C++, to the list `names`.
function(bromide_library_form key parameters names)
    bromide_form(${key} "${parameters}" bromide_objects)
    if(name)
        set_property(GLOBAL APPEND PROPERTY bromide_rows "${row}")
        string(REGEX MATCH "^[^/]+" op ${key})
        set_property(GLOBAL APPEND PROPERTY bromide_forms_of_${op} ${name})
        set(${names} ${${names}} "\"${name}\"" PARENT_SCOPE)
    endif()
endfunction()

function(bromide_variants op)
    cmake_parse_arguments(PARSE_ARGV 1 row "BYTE_PERMUTES;UNCHECKED" "" "TYPES;CHANNELS;MODES;BACKENDS")
    set_property(GLOBAL PROPERTY bromide_unchecked_${op} ${row_UNCHECKED})
    if(NOT row_CHANNELS)
        set(row_CHANNELS any)
    endif()
    if(NOT row_MODES)
        set(row_MODES plain)
    endif()
    if(NOT row_BACKENDS)
        set(row_BACKENDS host cuda opencl)
    endif()
    foreach(types IN LISTS row_TYPES)
        string(REPLACE : ";" types ${types})
        list(GET types 0 input)
        list(GET types -1 output)
        foreach(channels IN LISTS row_CHANNELS)
            foreach(mode IN LISTS row_MODES)
                foreach(backend IN LISTS row_BACKENDS)
                    set(key ${op}/${input}/${output}/${channels}/${mode}/${backend})
                    set_property(GLOBAL APPEND PROPERTY bromide_keys ${key})
                    set_property(GLOBAL PROPERTY bromide_permutes_${key} ${row_BYTE_PERMUTES})
                    bromide_library_form(${key} "" unused)
                endforeach()
            endforeach()
        endforeach()
    endforeach()
endfunction()

# Sets `keys` to the variants of `op` that the caller's row_TYPES, row_CHANNELS, row_MODES and row_BACKENDS
# allow. An empty list allows all.
function(bromide_select_keys op)
    list(TRANSFORM row_TYPES REPLACE "^([^:]+)$" "\\1:\\1")
    list(TRANSFORM row_TYPES REPLACE : /)
    set(pattern ^${op})
    foreach(column TYPES CHANNELS MODES BACKENDS)
        list(JOIN row_${column} | choices)
        if(NOT choices)
            set(choices .+)
        endif()
        string(APPEND pattern "/(${choices})")
    endforeach()
    get_property(keys GLOBAL PROPERTY bromide_keys)
    list(FILTER keys INCLUDE REGEX "${pattern}$")
    if(NOT keys)
        message(FATAL_ERROR "No row of variants.cmake matches ${pattern}")
    endif()
    set(keys ${keys} PARENT_SCOPE)
endfunction()

# These are the parameters that a profile may set.
function(bromide_note_parameters op parameters)
    set_property(GLOBAL APPEND PROPERTY bromide_settings_of_${op} ${parameters})
endfunction()

function(bromide_candidates op)
    cmake_parse_arguments(PARSE_ARGV 1 row "" "" "TYPES;CHANNELS;MODES;BACKENDS;TRY")
    if(NOT row_BACKENDS)
        set(row_BACKENDS cuda opencl)
    endif()
    bromide_select_keys(${op})
    foreach(words IN LISTS row_TRY)
        separate_arguments(parameters UNIX_COMMAND "${words}")
        bromide_note_parameters(${op} "${parameters}")
        list(TRANSFORM keys APPEND " ${words}" OUTPUT_VARIABLE candidates)
        set_property(GLOBAL APPEND PROPERTY bromide_candidates ${candidates})
    endforeach()
endfunction()

function(bromide_compact op)
    cmake_parse_arguments(PARSE_ARGV 1 row "" "" "TYPES;CHANNELS;MODES;PARAMETERS")
    set(row_BACKENDS opencl)
    bromide_select_keys(${op})
    bromide_note_parameters(${op} "${row_PARAMETERS}")
    foreach(key IN LISTS keys)
        bromide_library_form(${key} "${row_PARAMETERS}" compact_forms)
    endforeach()
    set(compact_forms ${compact_forms} PARENT_SCOPE)
endfunction()

# Leaves the file alone if it holds this text already, so that nothing is compiled again.
function(bromide_write_rows file rows)
    file(WRITE ${bromide_generated}/${file}.new "${rows}")
    file(COPY_FILE ${bromide_generated}/${file}.new ${bromide_generated}/${file} ONLY_IF_DIFFERENT)
endfunction()

# The variant table refers to pipelines weakly, which links none. A wrapper includes pipelines/<op>.h, whose
# strong references link that op's.
function(bromide_write_pipeline_headers)
    get_property(ops GLOBAL PROPERTY bromide_keys)
    list(TRANSFORM ops REPLACE /.* "")
    list(REMOVE_DUPLICATES ops)
    foreach(op IN LISTS ops)
        get_property(forms GLOBAL PROPERTY bromide_forms_of_${op})
        set(text "")
        foreach(form IN LISTS forms)
            string(APPEND text "extern \"C\" int ${form}_argv(void**);\n")
        endforeach()
        list(TRANSFORM forms APPEND "_argv, ")
        string(APPEND text "[[gnu::used]] static int (*const ${op}_pipelines[])(void**) = {" ${forms} "nullptr};\n")
        bromide_write_rows(pipelines/${op}.h "${text}")
    endforeach()
endfunction()

# Makes the rules for the library's forms and for Halide's runtime, and writes the rows that name them.
# Their objects are then in the global properties bromide_objects and bromide_runtime_object.
function(bromide_expand_variants)
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/variants.cmake)
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/candidates.cmake)
    set(compact_forms "")
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compact.cmake)
    list(JOIN compact_forms ",\n" compact_forms)
    bromide_write_rows(compact_rows.inc "${compact_forms}\n")

    bromide_read_profiles(profile_rows)
    bromide_write_rows(profile_rows.inc "${profile_rows}")

    get_property(rows GLOBAL PROPERTY bromide_rows)
    if(NOT rows)
        message(FATAL_ERROR "BROMIDE_VARIANT_FILTER matches no variant: ${BROMIDE_VARIANT_FILTER}")
    endif()
    list(REMOVE_DUPLICATES rows)
    list(JOIN rows "" rows)
    bromide_write_rows(variant_rows.inc "${rows}")
    bromide_write_pipeline_headers()

    set(runtime ${bromide_generated}/halide_runtime${CMAKE_C_OUTPUT_EXTENSION})
    bromide_generate("Halide's runtime" bromide_emit_runtime ${runtime}
        -r halide_runtime target=${bromide_base_target})
    set_property(GLOBAL PROPERTY bromide_runtime_object ${runtime})
endfunction()

# The same, and adds the objects to `library`.
function(bromide_link_variants library)
    bromide_expand_variants()
    get_property(objects GLOBAL PROPERTY bromide_objects)
    get_property(runtime GLOBAL PROPERTY bromide_runtime_object)
    target_sources(${library} PRIVATE ${objects} ${runtime})
    target_include_directories(${library} PRIVATE ${bromide_generated})
endfunction()

# Adds to `library` the tuner's candidates that Bromide does not hold, and writes the rows of them all.
function(bromide_link_candidates library)
    get_property(candidates GLOBAL PROPERTY bromide_candidates)
    set(rows "")
    foreach(candidate IN LISTS candidates)
        separate_arguments(parameters UNIX_COMMAND "${candidate}")
        list(POP_FRONT parameters key)
        bromide_form(${key} "${parameters}" bromide_candidate_objects)
        list(APPEND rows "${row}")
    endforeach()
    list(REMOVE_DUPLICATES rows)
    list(JOIN rows "" rows)
    bromide_write_rows(candidate_rows.inc "${rows}")

    get_property(objects GLOBAL PROPERTY bromide_candidate_objects)
    target_sources(${library} PRIVATE ${objects})
    target_include_directories(${library} PRIVATE ${bromide_generated})
endfunction()
