# Turns the rows of variants.cmake into build rules and C++ dispatch rows.

set(BROMIDE_VARIANT_FILTER . CACHE STRING "Build only the variants whose names match, while working on one op")
set(BROMIDE_OBJECT_CACHE "" CACHE PATH "A folder in which several builds share their generated objects")

set(bromide_generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${bromide_generated})

set(bromide_base_target x86-64-linux)
set(common ${bromide_base_target}-no_runtime-no_bounds_query-user_context)
# Best first: Halide's wrapper takes the first that the CPU can run.
set(bromide_targets_host ${common}-avx-avx2-avx512-avx512_skylake-f16c-fma-sse41 ${common}-avx-avx2-f16c-fma-sse41 ${common})
# Asserts would cost instructions inside kernels. Failed runtime calls still reach the error hook.
set(bromide_targets_cuda ${common}-no_asserts-cuda-cuda_capability_70)
set(bromide_targets_opencl ${common}-no_asserts-opencl)

# The rule that makes `objects` by running `generator` with the remaining arguments.
function(bromide_generate label generator objects)
    add_custom_command(OUTPUT ${objects}
        COMMAND ${CMAKE_COMMAND} -DGENERATOR=$<TARGET_FILE:${generator}> "-DARGUMENTS=${ARGN}" "-DOBJECTS=${objects}"
                -DFOLDER=${bromide_generated} -DSHARED=${BROMIDE_OBJECT_CACHE}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/generate.cmake
        DEPENDS ${generator}
        COMMENT "Generating ${label}"
        VERBATIM)
endfunction()

function(bromide_add_variant op input output channels mode backend parameters)
    set(name bromide_${op}_${input}_${output}_${channels}_${mode}_${backend})
    if(NOT name MATCHES "${BROMIDE_VARIANT_FILTER}")
        return()
    endif()
    string(REPLACE any 0 channels ${channels})

    set(targets ${bromide_targets_${backend}})
    if(backend STREQUAL opencl AND "float64" MATCHES "^(${input}|${output})$")
        string(APPEND targets -cl_doubles)
    endif()
    if(backend STREQUAL host)
        list(TRANSFORM targets REPLACE ".+" ${bromide_generated}/${name}-\\0.o OUTPUT_VARIABLE objects)
        list(APPEND objects ${bromide_generated}/${name}_wrapper.o)
    else()
        set(objects ${bromide_generated}/${name}.o)
    endif()
    list(JOIN targets , targets)

    get_property(generator GLOBAL PROPERTY bromide_generator_of_${op})
    bromide_generate(${name} ${generator} "${objects}" -g ${op} -f ${name} target=${targets}
        input_type=${input} output_type=${output} fixed_channels=${channels} mode=${mode} ${parameters})
    set_property(GLOBAL APPEND PROPERTY bromide_objects ${objects})
    set_property(GLOBAL APPEND_STRING PROPERTY bromide_rows
        "BROMIDE_VARIANT(${name}, ${op}, ${input}, ${output}, ${channels}, ${mode}, ${backend})\n")
endfunction()

function(bromide_variants op)
    cmake_parse_arguments(PARSE_ARGV 1 row "" "" "TYPES;CHANNELS;MODES;BACKENDS;PARAMETERS")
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
                    bromide_add_variant(${op} ${input} ${output} ${channels} ${mode} ${backend} "${row_PARAMETERS}")
                endforeach()
            endforeach()
        endforeach()
    endforeach()
endfunction()

# Adds every variant and one Halide runtime to `library`, and writes variant_rows.inc for it.
function(bromide_link_variants library)
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/variants.cmake)

    set(runtime ${bromide_generated}/halide_runtime.o)
    bromide_generate("Halide's runtime" bromide_emit_runtime ${runtime}
        -r halide_runtime target=${bromide_base_target}-cuda-opencl)

    get_property(objects GLOBAL PROPERTY bromide_objects)
    target_sources(${library} PRIVATE ${objects} ${runtime})

    get_property(rows GLOBAL PROPERTY bromide_rows)
    file(CONFIGURE OUTPUT ${bromide_generated}/variant_rows.inc CONTENT "${rows}")
    target_include_directories(${library} PRIVATE ${bromide_generated})
endfunction()
