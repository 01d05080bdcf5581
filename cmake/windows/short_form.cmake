# The settings of `./run windows --short`, which must fit into a few minutes.

# Every op for the host, and one for the GPUs, to show that their drivers are found.
set(BROMIDE_VARIANT_FILTER "host$|_add_float32_" CACHE STRING "" FORCE)
# Two ops show that the choice among instruction sets works.
set(BROMIDE_WIDE_VECTOR_FILTER "^(add|transfer)/" CACHE STRING "" FORCE)
set(CMAKE_BUILD_TYPE None CACHE STRING "" FORCE)
set(BROMIDE_SHORT_FORM ON CACHE BOOL "Leave out the longer tests" FORCE)
