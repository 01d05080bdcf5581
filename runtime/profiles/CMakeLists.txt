target_sources(bromide PRIVATE profiles.cpp selection.cpp)
