target_sources(bromide PRIVATE
    batch.cpp
    grade.cpp
    grader.cpp
    mask.cpp
    reference.cpp
    sequence_grader.cpp
    tiles.cpp)
