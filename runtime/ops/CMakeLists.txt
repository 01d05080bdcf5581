target_sources(bromide PRIVATE
    add.cpp
    blur.cpp
    byte_blur.cpp
    channels.cpp
    copy.cpp
    count.cpp
    fill.cpp
    guided_bytes.cpp
    guided_filter.cpp
    histogram.cpp
    local_statistics.cpp
    match.cpp
    match_histograms.cpp
    planes.cpp
    scan.cpp
    sliding.cpp
    smooth.cpp
    solver.cpp
    table.cpp
    tensors.cpp
    transfer.cpp
    transpose.cpp
    windows.cpp
    ycbcr.cpp)

add_subdirectory(exact)
