find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(BROMIDE_LCMS2 REQUIRED IMPORTED_TARGET GLOBAL lcms2)
pkg_check_modules(BROMIDE_EXIF REQUIRED IMPORTED_TARGET GLOBAL libexif)

add_library(bromide_io STATIC
    atomic_file.cpp
    cmyk.cpp
    colour_conversion.cpp
    colour_space.cpp
    cube_reader.cpp
    cube_writer.cpp
    exif.cpp
    input_file.cpp
    jpeg_reader.cpp
    jpeg_segments.cpp
    jpeg_writer.cpp
    lcms.cpp
    load.cpp
    photo.cpp
    plain_text.cpp
    png_reader.cpp
    png_writer.cpp
    save.cpp
    xmp.cpp)
add_library(bromide::io ALIAS bromide_io)
set_target_properties(bromide_io PROPERTIES EXPORT_NAME io POSITION_INDEPENDENT_CODE ON)
target_link_libraries(bromide_io
    PUBLIC bromide
    PRIVATE JPEG::JPEG PNG::PNG PkgConfig::BROMIDE_LCMS2 PkgConfig::BROMIDE_EXIF Threads::Threads)
bromide_warnings(bromide_io)
