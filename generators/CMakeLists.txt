# Each folder is one executable, so that editing an op regenerates that op alone.

if(BROMIDE_GENERATORS_FROM)
    return()
endif()

# What a build that names this one in BROMIDE_GENERATORS_FROM reads in place of this file.
set(import_file ${CMAKE_CURRENT_BINARY_DIR}/import.cmake)
file(WRITE ${import_file} "set(bromide_halide_root [[${bromide_halide_root}]])\n")
add_custom_target(bromide_generators)

function(bromide_uses_halide target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE bromide_libhalide)
    # This code only describes pipelines, so optimising it would just slow the build.
    target_compile_options(${target} PRIVATE -O0 -g0)
    bromide_warnings(${target})
endfunction()

add_library(bromide_blocks_common OBJECT common/block.cpp common/pointwise.cpp common/running_sums.cpp)
bromide_uses_halide(bromide_blocks_common)
target_precompile_headers(bromide_blocks_common PRIVATE <Halide.h>)

# The Func-level blocks, for people who write Halide.
add_library(bromide_halide STATIC $<TARGET_OBJECTS:bromide_blocks_common>)
add_library(bromide::halide ALIAS bromide_halide)
set_target_properties(bromide_halide PROPERTIES EXPORT_NAME halide LINKER_LANGUAGE CXX)
target_compile_features(bromide_halide PUBLIC cxx_std_17)
target_include_directories(bromide_halide
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(bromide_halide PUBLIC $<BUILD_INTERFACE:bromide_libhalide>)

function(bromide_halide_objects target)
    add_library(${target} OBJECT ${ARGN})
    bromide_uses_halide(${target})
    target_precompile_headers(${target} REUSE_FROM bromide_blocks_common)
endfunction()

bromide_halide_objects(bromide_generator_common common/image_arguments.cpp)

function(bromide_generator_executable target)
    add_executable(${target})
    target_link_libraries(${target} PRIVATE ${ARGN} bromide_blocks_common bromide_generator_common
        ${bromide_halide_generator_main} bromide_libhalide Threads::Threads)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(bromide_generators ${target})
    file(APPEND ${import_file} "add_executable(${target} IMPORTED GLOBAL)\n"
        "set_property(TARGET ${target} PROPERTY IMPORTED_LOCATION [[${CMAKE_CURRENT_BINARY_DIR}/${target}]])\n")
endfunction()

# bromide_generator(<folder> GENERATORS <name>... [SOURCES <file>...] [BLOCKS <file>...])
# The folder's generator.cpp and its other SOURCES make up GENERATORS. BLOCKS are its part of bromide::halide.
function(bromide_generator folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "GENERATORS;SOURCES;BLOCKS")
    list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
    bromide_halide_objects(bromide_${folder}_generators ${folder}/generator.cpp ${arg_SOURCES})
    set(objects bromide_${folder}_generators)
    if(arg_BLOCKS)
        list(TRANSFORM arg_BLOCKS PREPEND ${folder}/)
        bromide_halide_objects(bromide_blocks_${folder} ${arg_BLOCKS})
        list(APPEND objects bromide_blocks_${folder})
        target_sources(bromide_halide PRIVATE $<TARGET_OBJECTS:bromide_blocks_${folder}>)
    endif()
    bromide_generator_executable(bromide_generate_${folder} ${objects})
    foreach(generator IN LISTS arg_GENERATORS)
        set_property(GLOBAL PROPERTY bromide_generator_of_${generator} bromide_generate_${folder})
        file(APPEND ${import_file} "set_property(GLOBAL PROPERTY bromide_generator_of_${generator} bromide_generate_${folder})\n")
    endforeach()
endfunction()

bromide_generator_executable(bromide_emit_runtime)

bromide_generator(fill GENERATORS fill)
bromide_generator(channels GENERATORS luma visibility_mask)
bromide_generator(histogram GENERATORS histogram finite_range BLOCKS histogram.cpp host.cpp gpu.cpp packed.cpp)
bromide_generator(match GENERATORS bin_ranges match_tables transfer_frames)
bromide_generator(values GENERATORS split_values replace_values)
bromide_generator(transfer GENERATORS transfer BLOCKS transfer.cpp)
bromide_generator(add GENERATORS add)
bromide_generator(transpose GENERATORS transpose BLOCKS transpose.cpp)
bromide_generator(scan GENERATORS scan SOURCES one_pass.cpp BLOCKS scan.cpp host.cpp tile_scan.cpp gpu_x.cpp gpu_y.cpp)
bromide_generator(table GENERATORS summed_area_table SOURCES one_pass.cpp BLOCKS table.cpp host.cpp gpu.cpp tiling.cpp)
bromide_halide_objects(bromide_one_pass
    one_pass/columns.cpp one_pass/helper_calls.cpp one_pass/loaded_tile.cpp one_pass/look_back.cpp one_pass/prefetch.cpp)
target_link_libraries(bromide_generate_scan PRIVATE bromide_one_pass)
target_link_libraries(bromide_generate_table PRIVATE bromide_one_pass)
bromide_generator(planes GENERATORS split_plane merge_planes convolve_plane)
bromide_generator(tensors GENERATORS gradient_products diffusion_tensors)
bromide_generator(solver GENERATORS cell_weights solver_pass solver_scalars)
bromide_generator(smooth_columns GENERATORS smooth_columns)
bromide_generator(box_blur GENERATORS box_blur byte_blur row_groups SOURCES bytes.cpp)
bromide_generator(windows GENERATORS premultiply box_mean variable_blur local_moment window_moments SOURCES moments.cpp)
bromide_generator(guided GENERATORS to_unit multiply_add guided_slope guided_fit guided_blend SOURCES bytes.cpp)
bromide_generator(look GENERATORS map_colours map_colours_by_place map_packed_colours map_colour_words)
bromide_generator(change GENERATORS look_change add_change)
bromide_generator(detail GENERATORS sample_cells spread_fits)
bromide_generator(measure GENERATORS measured_pixels colour_cells channel_differences)
bromide_generator(ranks GENERATORS float_cells)
bromide_generator(convert GENERATORS convert)
bromide_generator(ycbcr GENERATORS ycbcr_to_rgb rgb_to_plane)
bromide_generator(blend GENERATORS blend_levels weaken_levels blend_curves blend_points blend_field)
target_link_libraries(bromide_generate_blend PRIVATE bromide_blocks_transfer)
