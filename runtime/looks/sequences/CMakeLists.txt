target_sources(bromide PRIVATE
    average.cpp
    deflicker.cpp
    frame_summary.cpp
    frame_tracker.cpp
    mean_exposure.cpp
    quantile_curve.cpp
    shots.cpp
    window.cpp)
