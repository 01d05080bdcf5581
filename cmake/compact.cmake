# The forms for OpenCL devices that allow less than the defaults need, which is 256 threads in a work group
# and 32 KB of shared memory. These must fit 64 threads and 16 KB.
#
#   bromide_compact(<generator> [TYPES ...] [CHANNELS ...] [MODES ...] PARAMETERS <name=value>...)
#
# The lists choose among the rows of variants.cmake, and one that is left out allows all.

foreach(op add fill finite_range luma transfer visibility_mask
        map_colours map_colour_words look_change add_change measured_pixels colour_cells channel_differences
        convert map_packed_colours blend_levels weaken_levels blend_curves blend_points blend_field float_cells
        premultiply box_mean variable_blur local_moment fixed_units fixed_terms to_unit multiply_add guided_slope
        byte_blur row_groups window_moments guided_fit guided_blend sample_cells spread_fits
        split_plane merge_planes convolve_plane gradient_products diffusion_tensors
        cell_weights solver_pass solver_scalars smooth_columns)
    bromide_compact(${op} PARAMETERS block_threads=64)
endforeach()
bromide_compact(histogram TYPES uint8:uint64 float32:uint64 PARAMETERS block_threads=64 shared_cells=4096)
bromide_compact(histogram TYPES uint16:uint64 PARAMETERS block_threads=64 global_copies=8)
foreach(op bin_ranges match_tables transfer_frames split_values replace_values)
    bromide_compact(${op} PARAMETERS block_threads=64)
endforeach()
bromide_compact(transpose PARAMETERS block_threads=64 tile_width=16 tile_rows=16)
bromide_compact(scan MODES y narrow PARAMETERS block_threads=64)
bromide_compact(scan MODES tiny small medium longest PARAMETERS block_threads=60)
bromide_compact(summed_area_table PARAMETERS tile_width=48 carry_lines=8 carry_parts=8)
