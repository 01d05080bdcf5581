target_sources(bromide PRIVATE
    convert.cpp
    layout.cpp
    overlap.cpp
    pixel_buffer.cpp
    pixel_format.cpp
    raw_pixels.cpp
    working.cpp)
