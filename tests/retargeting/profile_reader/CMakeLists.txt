# The part of Bromide's configure step that reads profiles, without the search for compilers and libraries.
cmake_minimum_required(VERSION 3.25)
project(profile_reader VERSION 7.0.0 LANGUAGES NONE)

include(${BROMIDE_GENERATORS_FROM}/generators/import.cmake)
include(../../../cmake/expand_variants.cmake)
bromide_expand_variants()

get_property(objects GLOBAL PROPERTY bromide_objects)
file(WRITE ${PROJECT_BINARY_DIR}/objects.txt "${objects}")
