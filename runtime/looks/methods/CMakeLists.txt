target_sources(bromide PRIVATE
    choose.cpp
    clusters.cpp
    colour_model.cpp
    corners.cpp
    exposure.cpp
    least_squares.cpp
    light.cpp
    local.cpp
    mood.cpp
    natural.cpp
    nearest_colours.cpp
    overlay.cpp
    pair.cpp
    shared_colours.cpp
    slope_limit.cpp
    small_picture.cpp
    tabulate.cpp)
