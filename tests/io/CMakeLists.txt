find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)

add_library(io_fixtures STATIC child_process.cpp fixtures.cpp foreign_inputs.cpp run_program.cpp)
target_compile_definitions(io_fixtures PRIVATE BROMIDE_TRANSFER_COMMAND="$<TARGET_FILE:transfer>")
target_link_libraries(io_fixtures PUBLIC bromide::io PRIVATE JPEG::JPEG ZLIB::ZLIB PkgConfig::BROMIDE_LCMS2)
add_dependencies(io_fixtures transfer)
bromide_warnings(io_fixtures)

bromide_add_test(io_files_test
    attachments_test.cpp clips_test.cpp conversion_test.cpp cube_test.cpp layouts_test.cpp memory_test.cpp
    metadata_test.cpp pixels_test.cpp png_bands_test.cpp texts_test.cpp
    LIBRARIES io_fixtures ZLIB::ZLIB)
if(BROMIDE_WITH_TIFF AND BROMIDE_TIFF_FOUND)
    target_sources(io_files_test PRIVATE pages_test.cpp)
endif()
if(BROMIDE_WITH_WEBP AND BROMIDE_WEBP_FOUND)
    target_sources(io_files_test PRIVATE webp_test.cpp)
    add_test(NAME webp_readers
        COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/webp_readers_test.py $<TARGET_FILE:transfer>)
endif()
if(BROMIDE_WITH_HEIF AND BROMIDE_HEIF_FOUND)
    target_sources(io_files_test PRIVATE heif_test.cpp)
endif()
# The sanitizers, which also run the program above, cannot work under this one's caps.
bromide_add_test(io_limits_test limits_test.cpp LIBRARIES io_fixtures)
bromide_add_test(io_access_test access_test.cpp LIBRARIES io_fixtures)
bromide_add_test(io_interruption_test interruption_test.cpp syncing_test.cpp LIBRARIES io_fixtures)
target_link_options(io_interruption_test PRIVATE LINKER:--wrap=open,--wrap=fsync)
bromide_add_test(io_jpeg_defaults_test jpeg_defaults_test.cpp LIBRARIES io_fixtures JPEG::JPEG)
target_link_options(io_jpeg_defaults_test PRIVATE LINKER:--wrap=jpeg_set_defaults,--wrap=jpeg_start_compress)
bromide_add_test(cube_ffmpeg_test cube_ffmpeg_test.cpp LIBRARIES io_fixtures)
bromide_add_test(io_samples_test samples_test.cpp LIBRARIES io_fixtures)
bromide_add_test(transfer_command_test command_test.cpp LIBRARIES io_fixtures)
foreach(command blur smooth)
    bromide_add_test(${command}_command_test ${command}_command_test.cpp LIBRARIES io_fixtures)
    target_compile_definitions(${command}_command_test PRIVATE BROMIDE_COMMAND="$<TARGET_FILE:bromide_command>")
    add_dependencies(${command}_command_test bromide_command)
endforeach()
foreach(backend cuda opencl)
    bromide_add_test(transfer_${backend}_test device_test.cpp LIBRARIES io_fixtures)
    target_compile_definitions(transfer_${backend}_test PRIVATE BROMIDE_TEST_BACKEND="${backend}")
endforeach()

add_test(NAME png_readers
    COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/png_readers_test.py $<TARGET_FILE:bromide_command>)

add_executable(dump_match dump_match.cpp)
target_link_libraries(dump_match PRIVATE bromide::io)
bromide_warnings(dump_match)
add_test(NAME skimage_agreement
    COMMAND ${BROMIDE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/skimage_agreement.py
            $<TARGET_FILE:dump_match> ${BROMIDE_SAMPLES_DIR}/photos)
set_tests_properties(skimage_agreement PROPERTIES SKIP_RETURN_CODE 77)
