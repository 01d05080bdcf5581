target_sources(bromide PRIVATE
    grade.cpp
    grader.cpp
    mask.cpp
    reference.cpp
    sequence_grader.cpp
    tiles.cpp)
