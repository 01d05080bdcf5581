target_sources(bromide PRIVATE
    count_values.cpp
    gpu_counts.cpp
    host_counts.cpp
    matched_values.cpp
    replace_values.cpp
    value_counts.cpp)
