# cmake -DGENERATOR=... -DARGUMENTS=... -DFOLDER=... -DOBJECTS=... [-DSHARED=...] -P generate.cmake
#
# Runs a generator into FOLDER, unless SHARED holds what the same generator made from the same arguments.

function(generate folder)
    execute_process(COMMAND ${GENERATOR} ${ARGUMENTS} -e object -o ${folder} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(NOT SHARED)
    generate(${FOLDER})
    return()
endif()

file(SHA1 ${GENERATOR} generator_hash)
string(SHA1 key "${generator_hash};${ARGUMENTS}")
file(LOCK ${SHARED}/${key}/lock)
if(NOT EXISTS ${SHARED}/${key}/complete)
    generate(${SHARED}/${key})
    file(TOUCH ${SHARED}/${key}/complete)
endif()
foreach(object IN LISTS OBJECTS)
    cmake_path(GET object FILENAME name)
    file(COPY_FILE ${SHARED}/${key}/${name} ${object})
endforeach()
