# What `bromide tune` tries. A row picks variants as in variants.cmake, and each TRY is one schedule for them,
# given as the parameters that differ from the default. The Tuning structs in include/bromide/halide/ say
# what the parameters mean. In each row the likeliest winners come first, and the last suits a small device.

# thread_samples is the vector width.
bromide_candidates(add TYPES uint8 uint16 TRY
    "thread_rows=2" "thread_samples=16 thread_rows=2" "block_threads=64 thread_samples=4")
bromide_candidates(add TYPES float32 TRY
    "thread_rows=2" "block_threads=512 thread_samples=2 thread_rows=2" "block_threads=64 thread_samples=4 thread_rows=1")
bromide_candidates(transfer TYPES uint8 TRY
    "block_threads=128" "thread_rows=6" "block_threads=128 thread_rows=6" "thread_samples=16 thread_rows=4" "block_threads=64 thread_samples=4")
bromide_candidates(transfer TYPES uint16 float32 TRY "block_threads=128" "block_threads=64 thread_samples=2 thread_rows=4")

bromide_candidates(histogram TYPES uint8:uint64 CHANNELS 1 3 4 MODES all BACKENDS cuda TRY
    "thread_rows=6" "block_threads=512" "block_threads=128 shared_cells=4096")
bromide_candidates(histogram TYPES uint8:uint64 CHANNELS 1 3 4 MODES all BACKENDS opencl TRY
    "block_threads=1024" "block_threads=1024 thread_rows=6" "block_threads=512" "block_threads=64 shared_cells=1024")
bromide_candidates(histogram TYPES uint16:uint64 MODES all TRY
    "block_threads=1024 shared_cells=11264 thread_rows=9" "global_copies=8" "block_threads=128 global_copies=2")
bromide_candidates(histogram TYPES float32:uint64 MODES all TRY
    "block_threads=1024 tasks_per_block=2 thread_rows=12" "block_threads=512 thread_rows=12" "block_threads=128 thread_rows=4")

set(small_tile "block_threads=64 tile_width=16 tile_rows=16")
bromide_candidates(transpose TYPES uint8 CHANNELS 1 MODES tiled TRY
    "tile_width=64" "tile_width=64 block_threads=128" "block_threads=64 tile_width=32 tile_rows=32")
bromide_candidates(transpose TYPES uint8 CHANNELS 3 MODES tiled TRY "tile_width=32" "tile_width=32 tile_rows=128" ${small_tile})
bromide_candidates(transpose TYPES uint16 MODES tiled TRY "tile_width=32" "tile_width=32 tile_rows=128" ${small_tile})
bromide_candidates(transpose TYPES uint32 CHANNELS 1 MODES tiled TRY
    "tile_rows=128 block_threads=512" "block_threads=512" "tile_width=32 tile_rows=32" ${small_tile})
bromide_candidates(transpose TYPES uint32 CHANNELS 3 MODES tiled TRY "tile_width=64 block_threads=512" ${small_tile})

# CUDA's one pass. With passes=2, or any parameter of the rows further down, CUDA takes two as OpenCL does.
set(distances "prefetch_kib=0" "prefetch_kib=1024" "prefetch_kib=4096")
bromide_candidates(scan TYPES uint32 CHANNELS 1 MODES longest BACKENDS cuda TRY
    ${distances} "pass_threads=128 pass_width=3968" "passes=2")
bromide_candidates(scan TYPES uint32 MODES medium BACKENDS cuda TRY
    "pass_threads=192 pass_width=5952" "pass_width=4512" "pass_threads=192 pass_width=2880" "prefetch_kib=0" "passes=2")
bromide_candidates(scan TYPES uint64 CHANNELS 1 MODES longest BACKENDS cuda TRY
    "pass_threads=128 pass_width=2944" "pass_width=2880" "prefetch_kib=4096" "passes=2")
bromide_candidates(scan TYPES uint32 MODES y BACKENDS cuda TRY "pass_width=64 pass_threads=256" "prefetch_kib=0" "passes=2")
bromide_candidates(summed_area_table TYPES uint8:uint32 CHANNELS 1 MODES plain BACKENDS cuda TRY
    "pass_rows=64 pass_threads=128" "pass_width=256" "prefetch_kib=0" "passes=2")
bromide_candidates(summed_area_table TYPES uint8:uint32 CHANNELS 3 MODES plain BACKENDS cuda TRY
    "pass_rows=96" "prefetch_kib=0" "passes=2")
bromide_candidates(summed_area_table TYPES uint8:uint32 CHANNELS 4 MODES plain BACKENDS cuda TRY "passes=1")

bromide_candidates(scan TYPES uint32 CHANNELS 1 MODES longest TRY "block_threads=256 run=9" "block_threads=64 run=31")
# A row that fits one tile is read once, but a tile much longer than its row wastes threads.
bromide_candidates(scan TYPES uint32 MODES medium TRY "block_threads=288" "block_threads=96 run=31")
bromide_candidates(scan TYPES uint64 MODES longest TRY "run=9" "block_threads=96")
bromide_candidates(scan TYPES uint32 MODES y TRY "run=16" "block_threads=256" "block_threads=64 run=12")

# patch_rows=0 is another algorithm for the first pass: columns in shared memory, not patches in registers.
set(small_table "tile_width=48 tile_rows=16 carry_lines=8 carry_parts=8")
bromide_candidates(summed_area_table TYPES uint8:uint32 CHANNELS 1 MODES plain TRY
    "tile_rows=48 carry_lines=32" "tile_rows=40 carry_lines=32 carry_parts=8 carry_batch=16" "patch_rows=4"
    "patch_rows=0" ${small_table})
bromide_candidates(summed_area_table TYPES uint8:uint32 CHANNELS 3 4 MODES plain TRY
    "carry_lines=32" "tile_rows=40 carry_lines=32" "patch_rows=0" ${small_table})
bromide_candidates(summed_area_table TYPES uint8:uint64 CHANNELS 1 3 MODES plain TRY "tile_width=144 carry_lines=32" "patch_rows=4")
bromide_candidates(summed_area_table TYPES float32 CHANNELS 1 MODES plain TRY "tile_width=128" "tile_width=256" ${small_table})
bromide_candidates(summed_area_table TYPES uint16:uint64 MODES plain TRY "tile_width=144" "tile_rows=48")

bromide_candidates(map_colour_words MODES plain TRY
    "block_threads=256" "tile_width=32" "tile_width=128 block_threads=256" "thread_rows=4" "block_threads=64 thread_rows=4")
bromide_candidates(map_colours MODES plain TRY "block_threads=256" "block_threads=64")
