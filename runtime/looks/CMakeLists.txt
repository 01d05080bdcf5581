target_sources(bromide PRIVATE
    apply.cpp
    baked_look.cpp
    colours.cpp
    fit.cpp
    fit_distribution.cpp
    fit_linear.cpp
    look.cpp
    measure.cpp
    sequence.cpp
    smooth_field.cpp)
