# The forms for OpenCL devices that allow less than the defaults need, which is 256 threads in a work group
# and 32 KB of shared memory. These must fit 64 threads and 16 KB.
#
#   bromide_compact(<generator> [TYPES ...] [CHANNELS ...] [MODES ...] PARAMETERS <name=value>...)
#
# The lists choose among the rows of variants.cmake, and one that is left out allows all.
