# Compiles statements against the public headers, and checks that each misuse is refused in plain words.

function(compile statement expected)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/misuse.cpp)
    file(WRITE ${source} "#include <bromide/bromide.h>\nusing namespace bromide;\n"
        "void f(Image<uint8_t>& bytes, const Image<uint8_t>& fixed, Image<int32_t>& ints) { ${statement}; }\n")
    execute_process(COMMAND ${COMPILER} -std=c++17 -fsyntax-only -I${INCLUDE} ${source}
        RESULT_VARIABLE status ERROR_VARIABLE messages)
    if(expected STREQUAL "" AND NOT status EQUAL 0)
        message(SEND_ERROR "${statement} should compile:\n${messages}")
    elseif(NOT expected STREQUAL "" AND (status EQUAL 0 OR NOT messages MATCHES "${expected}"))
        message(SEND_ERROR "${statement} should fail with \"${expected}\":\n${messages}")
    endif()
endfunction()

compile("copy(fixed, bytes)" "")
compile("histogram(ints)" "takes uint8_t, uint16_t or float")
compile("scan(bytes)" "32- and 64-bit")
compile("summed_area_table<float>(bytes)" "does not suit")
compile("add(bytes, ints)" "wrong element type")
compile("fill(fixed, 1)" "output is const")
compile("copy(bytes, ints)" "wrong element type")
compile("Image<uint8_t> twin = bytes" "deleted")
compile("Image<std::string> words" "plain struct")
