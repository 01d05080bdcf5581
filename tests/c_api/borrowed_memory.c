#include "borrowed_memory.h"

enum { UNTOUCHED = 0xEE, START = 24, PITCH = WIDTH * 3 + 16, SECOND_START = 1 << 16 };

static uint8_t bytes[BLOCK_BYTES], wanted[BLOCK_BYTES];

/// RGB whose rows have gaps, a little way into the block.
static bromide_pixels picture_in(const Block* block) {
    bromide_pixels pixels = bromide_pixels_of(block->memory, WIDTH, HEIGHT, BROMIDE_UINT8, BROMIDE_RGB);
    pixels.device = block->device;
    pixels.offset = START;
    pixels.row_stride = PITCH;
    return pixels;
}

static void lay_out(const Picture* picture, uint8_t* block) {
    memset(block, UNTOUCHED, BLOCK_BYTES);
    for (int y = 0; y < HEIGHT; ++y) {
        memcpy(block + START + y * PITCH, picture->at[y], sizeof picture->at[y]);
    }
}

/// Every byte counts, so nothing around the pixels may change.
static void check_block(const Block* block) {
    block->download(bytes);
    CHECK(memcmp(bytes, wanted, BLOCK_BYTES) == 0);
}

void test_copies(const Block* block) {
    const Picture source = scene(), edited = edited_scene();
    Picture result = {0};
    const bromide_pixels from = rgb(&source), to = rgb(&result);
    bromide_pixels mine = picture_in(block), own = rgb(NULL);
    bromide_buffer* buffer;
    own.device = block->device;
    OK(bromide_buffer_new(&own, &buffer));

    lay_out(&edited, bytes);
    block->upload(bytes);
    OK(bromide_convert(&mine, &to));
    CHECK(distance(&result, &edited) == 0);

    OK(bromide_convert(&from, &own));
    OK(bromide_convert(&own, &mine));
    lay_out(&source, wanted);
    check_block(block);

    const bromide_box box = {3, 5, 2, 1};
    const bromide_pixels pair = bromide_pixels_of(&result, 2, 1, BROMIDE_UINT8, BROMIDE_RGB);
    OK(bromide_pixels_crop(&mine, &box));
    OK(bromide_convert(&mine, &pair));
    CHECK(memcmp(&result, source.at[5][3], 6) == 0);

    REFUSED(bromide_box_blur(&own, 1, &to), BROMIDE_DEVICE_MISMATCH, "host");
    mine = picture_in(block);
    mine.row_stride = 1 << 24;
    REFUSED(bromide_convert(&mine, &to), BROMIDE_INVALID_ARGUMENT, "from: ");
    REFUSED(bromide_box_blur(&mine, 1, &own), BROMIDE_INVALID_ARGUMENT, "pixels: ");
    mine.row_stride = -mine.row_stride;
    REFUSED(bromide_convert(&from, &mine), BROMIDE_INVALID_ARGUMENT, "to: ");

    bromide_buffer_free(buffer);
    OK(bromide_device_set_cache_limit(block->device, 1 << 24));
    OK(bromide_device_release_cached_memory(block->device));
    OK(bromide_device_sync(block->device));
}

static void table_and_planes(const Block* block, const Picture* source) {
    const bromide_pixels mine = picture_in(block);
    static uint32_t table[HEIGHT + 1][WIDTH + 1][3];
    bromide_pixels out = bromide_pixels_of(block->memory, WIDTH + 1, HEIGHT + 1, BROMIDE_UINT32, BROMIDE_RGB);
    out.device = block->device;
    out.offset = SECOND_START;
    OK(bromide_summed_area_table(&mine, 0, &out));

    // Bottom-up planes, which start at the first plane's last row.
    const int planes_start = 3 * SECOND_START;
    out = mine;
    out.offset = planes_start + PIXELS - WIDTH;
    out.row_stride = -WIDTH;
    out.channel_stride = PIXELS;
    OK(bromide_convert(&mine, &out));

    lay_out(source, wanted);
    EACH_PIXEL {
        for (int c = 0; c < 3; ++c) {
            table[y + 1][x + 1][c] =
                source->at[y][x][c] + table[y][x + 1][c] + table[y + 1][x][c] - table[y][x][c];
            wanted[planes_start + c * PIXELS + (HEIGHT - 1 - y) * WIDTH + x] = source->at[y][x][c];
        }
    }
    memcpy(wanted + SECOND_START, table, sizeof table);
    check_block(block);
}

/// The tiles that the callbacks get are on the GPU.
static void grade_in_tiles(const Block* block, const Picture* source, const Picture* edited) {
    Picture result = {0};
    bromide_pixels from = rgb(source), to = rgb(&result), shape = rgb(NULL);
    const bromide_pixels picture = rgb(edited);
    shape.device = block->device;
    bromide_tiled_picture tiled = bromide_tiled_picture_of(&shape, read_tile, &from);
    tiled.tile_width = 56;
    bromide_grader* grader;
    bromide_reference* reference;
    bromide_measurement* measurement;
    bromide_look* look;
    OK(bromide_grader_new(NULL, block->device, &grader));
    OK(bromide_reference_new(grader, 0, &reference));
    OK(bromide_reference_add(reference, &picture, NULL, NULL, NULL));
    OK(bromide_grader_measure_tiled(grader, &tiled, NULL, NULL, &measurement));
    OK(bromide_grader_fit(grader, measurement, reference, &look));
    OK(bromide_grader_apply_tiled(grader, look, &tiled, write_tile, NULL, &to));
    CHECK(distance(&result, edited) == 0);
    bromide_grader_free(grader);
    bromide_reference_free(reference);
    bromide_measurement_free(measurement);
    bromide_look_free(look);
}

void test_kernels(const Block* block) {
    const Picture source = scene(), edited = edited_scene();
    const bromide_pixels mine = picture_in(block), reference = rgb(&edited);
    lay_out(&source, bytes);
    block->upload(bytes);
    OK(bromide_grade(&mine, &reference, &mine, NULL, NULL, NULL));
    lay_out(&edited, wanted);
    check_block(block);

    table_and_planes(block, &edited);
    grade_in_tiles(block, &source, &edited);
}
