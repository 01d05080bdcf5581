# Every compiled pipeline. A row stands for each combination of its lists:
#
#   bromide_variants(<generator>
#       TYPES <input>[:<output>]...
#       [CHANNELS <count or any>...]   default: any, a run-time value
#       [MODES <word>...]              forms of the op that its generator knows by name
#       [BACKENDS <backend>...]        default: host cuda opencl
#       [BYTE_PERMUTES]                also compiles the host's for processors with AVX-512 VBMI
#       [UNCHECKED])                   leaves out Halide's checks of the buffers' bounds on the host
#
# At run time, a variant for the exact channel count wins over one for any.

bromide_variants(fill TYPES uint8 uint32)

bromide_variants(luma TYPES uint8 uint16 float32)
bromide_variants(visibility_mask TYPES uint8:uint8 uint16:uint8 float32:uint8)

bromide_variants(histogram TYPES uint8:uint64 uint16:uint64 float32:uint64 MODES all masked)
bromide_variants(histogram TYPES uint8:uint64 CHANNELS 1 3 4 MODES all BACKENDS cuda opencl)
bromide_variants(finite_range TYPES float32:int32 MODES all masked)

# The host matches histograms in C++.
bromide_variants(bin_ranges TYPES int32:float32 BACKENDS cuda opencl)
bromide_variants(match_tables TYPES uint64:uint8 uint64:uint16 uint64:float32 BACKENDS cuda opencl)
bromide_variants(transfer_frames TYPES uint8 uint16 float32 BACKENDS cuda opencl)

# These see only a sample's bits. The host has hash tables in their place.
bromide_variants(split_values TYPES uint32:uint32 uint64:uint32 BACKENDS cuda opencl)
bromide_variants(replace_values BACKENDS cuda opencl
    TYPES uint8:uint32 uint8:uint64 uint16:uint32 uint16:uint64 uint32:uint32 uint32:uint64 uint64:uint64)

bromide_variants(transfer TYPES uint8 BYTE_PERMUTES)
bromide_variants(transfer TYPES uint16 float32)

# Signed sums share the unsigned code.
bromide_variants(add TYPES uint8 uint16 uint32 uint64 float32 float64)

# A pixel is moved as its widest equal parts: RGBA uint8 is one uint32.
bromide_variants(transpose TYPES uint8 uint16 uint32 CHANNELS 1 3 MODES tiled)
bromide_variants(transpose TYPES uint64 CHANNELS 1 2 3 4 MODES tiled)
bromide_variants(transpose TYPES uint8 uint32 MODES gather)

set(sums uint32 uint64 float32 float64)
bromide_variants(scan TYPES ${sums} MODES y small medium longest)
bromide_variants(scan TYPES ${sums} MODES narrow tiny BACKENDS cuda opencl)
bromide_variants(scan TYPES ${sums} MODES y_narrow y_thin BACKENDS cuda)
bromide_variants(scan TYPES uint32 float32 CHANNELS 1 MODES medium longest)
bromide_variants(scan TYPES float64 CHANNELS 1 MODES medium longest BACKENDS host)
bromide_variants(scan TYPES uint64 float64 CHANNELS 1 MODES longest BACKENDS cuda)

bromide_variants(summed_area_table MODES plain squares TYPES
    uint8:uint32 uint8:uint64 uint16:uint64 uint32:uint32 uint32:uint64 int32:uint64 float32:float32 float32:float64)
bromide_variants(summed_area_table TYPES uint8:uint32 uint8:uint64 float32:float32 CHANNELS 1 3 BACKENDS cuda opencl)
bromide_variants(summed_area_table TYPES uint8:uint32 CHANNELS 4 BACKENDS cuda opencl)
bromide_variants(summed_area_table TYPES uint8:uint32 CHANNELS 1 BACKENDS host)

# Smoothing works on planes of floats, so only the way in and the way out depend on the type.
bromide_variants(split_plane TYPES uint8:float32 uint16:float32 float32)
bromide_variants(merge_planes TYPES float32:uint8 float32:uint16 float32)
foreach(op convolve_plane gradient_products diffusion_tensors cell_weights solver_pass solver_scalars smooth_columns)
    bromide_variants(${op} TYPES float32 CHANNELS 1)
endforeach()

bromide_variants(box_blur TYPES uint8 MODES short BACKENDS host)
bromide_variants(box_blur TYPES uint8 CHANNELS 1 3 any MODES narrow BACKENDS host)
bromide_variants(box_blur TYPES uint16 MODES narrow BACKENDS host)
bromide_variants(box_blur TYPES uint8 uint16 float32 MODES wide BACKENDS host)
bromide_variants(box_blur TYPES uint8 CHANNELS 4 MODES alpha BACKENDS host)
bromide_variants(byte_blur TYPES uint8 CHANNELS 1 2 3 4 BACKENDS cuda opencl)
bromide_variants(row_groups TYPES uint8:uint64 BACKENDS cuda opencl)
bromide_variants(box_mean TYPES uint32:uint8 BACKENDS cuda opencl)
bromide_variants(premultiply TYPES uint8:uint16 uint16:uint32 float32)
bromide_variants(variable_blur TYPES uint64:uint8 uint64:uint16)
bromide_variants(local_moment TYPES uint64:float32)
bromide_variants(window_moments TYPES uint8:float32 uint16:float32)

# Windows of floats are summed as doubles, but in fixed point on OpenCL, whose devices may have no doubles.
foreach(op variable_blur local_moment)
    bromide_variants(${op} TYPES float64:float32 BACKENDS host cuda)
    bromide_variants(${op} TYPES int64:float32 BACKENDS opencl)
endforeach()
bromide_variants(fixed_units TYPES float32:int32 BACKENDS opencl)
bromide_variants(fixed_terms TYPES float32:int64 BACKENDS opencl)
bromide_variants(summed_area_table TYPES uint64 BACKENDS opencl)

bromide_variants(guided_fit TYPES uint8:int32)
bromide_variants(guided_blend TYPES uint8)
bromide_variants(to_unit TYPES uint8:float32 uint16:float32)
bromide_variants(multiply_add TYPES float32:uint8 float32:uint16 float32)
bromide_variants(guided_slope TYPES float32)

# Any other pair of types goes through floats.
bromide_variants(convert TYPES uint8 uint16 float32 UNCHECKED)
foreach(type uint8 uint16 int16 float16)
    bromide_variants(convert TYPES ${type}:float32 float32:${type} UNCHECKED)
endforeach()

foreach(op ycbcr_to_rgb rgb_to_plane)
    bromide_variants(${op} TYPES uint8 uint16 CHANNELS 3 MODES plain halved BACKENDS host)
endforeach()

bromide_variants(map_colours TYPES uint8 uint16 float32 CHANNELS 3 4 MODES plain blended BACKENDS host)
bromide_variants(map_colours TYPES uint8 uint16 float32 MODES plain blended BACKENDS cuda opencl)
bromide_variants(map_colours_by_place TYPES uint8 CHANNELS 3 4 BACKENDS host)
bromide_variants(map_packed_colours TYPES uint8 BACKENDS cuda opencl)
bromide_variants(map_colour_words TYPES uint8:uint32 CHANNELS 3 4 MODES plain weakened masked BACKENDS cuda opencl)
bromide_variants(blend_levels TYPES uint8 uint16 MODES masked)
bromide_variants(blend_levels TYPES uint8 CHANNELS 3 4 MODES masked BACKENDS cuda opencl)
bromide_variants(weaken_levels TYPES float32:uint8 float32:uint16)
foreach(op blend_curves blend_points blend_field)
    bromide_variants(${op} TYPES float32 MODES plain masked)
endforeach()
bromide_variants(look_change TYPES uint8:float32 uint16:float32 float32 MODES curves grid)
bromide_variants(look_change TYPES uint8:float32 CHANNELS 3 MODES curves grid BACKENDS host)
bromide_variants(add_change TYPES uint8 uint16 float32)
bromide_variants(add_change TYPES uint8 CHANNELS 3 BACKENDS host)
bromide_variants(sample_cells TYPES uint8 uint16 float32)
bromide_variants(spread_fits TYPES uint8:float32 uint16:float32 float32)
bromide_variants(measured_pixels TYPES uint8 uint16:uint8 float32:uint8)
bromide_variants(float_cells TYPES float32:uint16)
foreach(op colour_cells channel_differences)
    bromide_variants(${op} TYPES uint8:uint16 uint16)
    bromide_variants(${op} TYPES uint8:uint16 CHANNELS 3 BACKENDS host)
endforeach()
