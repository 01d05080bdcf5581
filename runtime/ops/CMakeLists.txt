target_sources(bromide PRIVATE
    add.cpp
    blur.cpp
    channels.cpp
    copy.cpp
    count.cpp
    fill.cpp
    guided_filter.cpp
    histogram.cpp
    local_statistics.cpp
    match.cpp
    planes.cpp
    scan.cpp
    smooth.cpp
    solver.cpp
    table.cpp
    tensors.cpp
    transfer.cpp
    transpose.cpp
    windows.cpp)
add_subdirectory(../looks looks)
