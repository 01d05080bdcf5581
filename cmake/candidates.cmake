# What `bromide tune` tries. A row picks variants as in variants.cmake, and each TRY is one schedule for them,
# given as the parameters that differ from the default. The likeliest winners come first. The Tuning structs
# in include/bromide/halide/ say what the parameters mean.

bromide_candidates(histogram TYPES uint8:uint64 MODES all BACKENDS cuda TRY
    "block_threads=512" "thread_rows=6" "block_threads=256 tasks_per_block=1")
bromide_candidates(histogram TYPES uint8:uint64 MODES all BACKENDS opencl TRY
    "block_threads=1024" "block_threads=512" "block_threads=1024 thread_rows=6" "thread_rows=4")
bromide_candidates(histogram TYPES uint16:uint64 MODES all TRY "global_copies=4" "global_copies=16")
bromide_candidates(histogram TYPES float32:uint64 MODES all TRY
    "block_threads=1024 tasks_per_block=2 thread_rows=12" "block_threads=512 thread_rows=12" "thread_rows=8")

bromide_candidates(transfer TYPES uint8 TRY "block_threads=128" "block_threads=128 thread_rows=6" "thread_rows=4")
bromide_candidates(transfer TYPES uint16 float32 TRY "block_threads=128" "block_threads=512 thread_rows=4")

bromide_candidates(add TYPES uint8 uint16 float32 TRY "thread_rows=2" "block_threads=128 thread_rows=8")

bromide_candidates(transpose TYPES uint8 CHANNELS 1 MODES tiled TRY
    "tile_width=64" "tile_width=64 block_threads=128" "tile_width=64 tile_rows=256")
bromide_candidates(transpose TYPES uint8 CHANNELS 3 MODES tiled TRY "tile_width=32" "tile_width=32 tile_rows=128")
bromide_candidates(transpose TYPES uint16 MODES tiled TRY "tile_width=32" "tile_width=32 tile_rows=128")
bromide_candidates(transpose TYPES uint32 CHANNELS 1 MODES tiled TRY
    "tile_rows=128 block_threads=512" "block_threads=512" "tile_width=32")
bromide_candidates(transpose TYPES uint32 CHANNELS 3 MODES tiled TRY "tile_width=64 block_threads=512")

bromide_candidates(scan TYPES uint32 CHANNELS 1 MODES medium longest TRY
    "block_threads=128" "block_threads=256 run=9" "block_threads=256 run=31")
bromide_candidates(scan TYPES uint32 CHANNELS any MODES medium TRY "block_threads=384" "block_threads=96 run=31")
bromide_candidates(scan TYPES uint64 MODES longest TRY "run=9" "block_threads=96")
bromide_candidates(scan TYPES uint32 MODES y TRY "block_threads=256" "run=12")

bromide_candidates(summed_area_table TYPES uint8:uint32 CHANNELS 1 MODES plain TRY
    "tile_rows=48 carry_lines=32" "tile_rows=40 carry_lines=32" "carry_lines=32"
    "tile_width=192 tile_rows=48 carry_lines=32" "patch_rows=4" "patch_rows=0")
bromide_candidates(summed_area_table TYPES uint8:uint32 CHANNELS 3 4 MODES plain TRY
    "carry_lines=32" "tile_rows=40 carry_lines=32" "tile_width=288" "patch_rows=4")
bromide_candidates(summed_area_table TYPES uint8:uint64 CHANNELS 1 3 MODES plain TRY
    "tile_width=144 carry_lines=32" "patch_rows=4")
bromide_candidates(summed_area_table TYPES float32 CHANNELS 1 MODES plain TRY "tile_width=128" "tile_width=256")
bromide_candidates(summed_area_table TYPES uint16:uint64 MODES plain TRY "tile_width=144" "tile_rows=48")
