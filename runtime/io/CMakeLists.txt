find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(BROMIDE_LCMS2 REQUIRED IMPORTED_TARGET GLOBAL lcms2)
pkg_check_modules(BROMIDE_EXIF REQUIRED IMPORTED_TARGET GLOBAL libexif)

add_library(bromide_io STATIC
    atomic_file.cpp
    byte_source.cpp
    cmyk.cpp
    codecs.cpp
    colour_conversion.cpp
    colour_space.cpp
    converted_rows.cpp
    cube_reader.cpp
    cube_writer.cpp
    exif.cpp
    iptc.cpp
    jpeg_reader.cpp
    jpeg_segments.cpp
    jpeg_writer.cpp
    lcms.cpp
    load.cpp
    look_spaces.cpp
    not_kept.cpp
    orientation.cpp
    outgoing_photo.cpp
    page.cpp
    page_reader.cpp
    page_writer.cpp
    photo.cpp
    png_bands.cpp
    png_reader.cpp
    png_text.cpp
    png_writer.cpp
    save.cpp
    stacks.cpp
    streamed_rows.cpp
    text.cpp
    xmp.cpp
    clips/clip_reader.cpp
    clips/clip_writer.cpp
    clips/containers.cpp
    clips/encoder_command.cpp
    clips/encoders.cpp
    clips/ffmpeg.cpp
    clips/frame_layout.cpp
    clips/nut_reader.cpp
    clips/probe.cpp
    clips/rotation.cpp)
add_library(bromide::io ALIAS bromide_io)
set_target_properties(bromide_io PROPERTIES EXPORT_NAME io POSITION_INDEPENDENT_CODE ON)
target_include_directories(bromide_io PRIVATE . ..)
target_link_libraries(bromide_io
    PUBLIC bromide
    PRIVATE JPEG::JPEG PNG::PNG ZLIB::ZLIB PkgConfig::BROMIDE_LCMS2 PkgConfig::BROMIDE_EXIF Threads::Threads)
bromide_warnings(bromide_io)
add_subdirectory(system)

include(${PROJECT_SOURCE_DIR}/cmake/optional_formats.cmake)
bromide_optional_format(TIFF MODULES libtiff-4>=4.5 SOURCES
    tiff/chunk_reader.cpp tiff/chunk_writer.cpp tiff/colours.cpp tiff/library.cpp tiff/metadata.cpp tiff/page.cpp tiff/plan.cpp
    tiff/reader.cpp tiff/reducer.cpp tiff/samples.cpp tiff/tags.cpp tiff/writer.cpp)
bromide_optional_format(WEBP MODULES libwebp libwebpdemux libwebpmux
    SOURCES webp/webp_reader.cpp webp/webp_writer.cpp)
bromide_optional_format(HEIF MODULES libheif>=1.15
    SOURCES heif/heif_api.cpp heif/heif_boxes.cpp heif/heif_metadata.cpp heif/heif_pixels.cpp heif/heif_reader.cpp)
