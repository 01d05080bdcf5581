#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"

static Picture source, edited, result, other;
static bromide_pixels in, wanted, out, other_out;

static double mean_distance(const Picture* a, const Picture* b) {
    double sum = 0;
    for (int i = 0; i < PIXELS * 3; ++i) {
        sum += abs(((const uint8_t*)a)[i] - ((const uint8_t*)b)[i]);
    }
    return sum / (PIXELS * 3);
}

static bromide_grader* grader_for(const bromide_grade_options* options) {
    bromide_grader* grader;
    OK(bromide_grader_new(options, NULL, &grader));
    return grader;
}

static bromide_reference* reference_for(const bromide_grader* grader) {
    bromide_reference* reference;
    OK(bromide_reference_new(grader, 0, &reference));
    OK(bromide_reference_add(reference, &wanted, NULL, NULL, NULL));
    return reference;
}

/// It frees the reference.
static bromide_look* fitted(const bromide_grader* grader, bromide_reference* reference) {
    bromide_measurement* measurement;
    bromide_look* look;
    OK(bromide_grader_measure(grader, &in, NULL, NULL, &measurement));
    OK(bromide_grader_fit(grader, measurement, reference, &look));
    bromide_measurement_free(measurement);
    bromide_reference_free(reference);
    return look;
}

static void methods(void) {
    OK(bromide_grade(&in, &wanted, &out, NULL, NULL, NULL));
    CHECK(distance(&result, &edited) == 0 && bromide_last_warnings()[0] == '\0');

    bromide_grade_options options = bromide_default_grade_options();
    for (options.method = BROMIDE_METHOD_HISTOGRAM; options.method <= BROMIDE_METHOD_AUTO; ++options.method) {
        result = source;
        OK(bromide_grade(&out, &wanted, &out, &options, NULL, NULL));
        CHECK(mean_distance(&result, &edited) < mean_distance(&source, &edited) / 2);

        bromide_grader* grader = grader_for(&options);
        bromide_look* look = fitted(grader, reference_for(grader));
        OK(bromide_grader_apply(grader, look, &in, &other_out, NULL, NULL));
        CHECK(distance(&result, &other) == 0);

        // The pictures line up, so AUTO chooses LOCAL, which no table can hold.
        const int is_auto = options.method == BROMIDE_METHOD_AUTO;
        float table[8 * 3];
        bromide_method method;
        const char* reason;
        OK(bromide_look_get_choice(look, &method, &reason));
        CHECK(is_auto ? method == BROMIDE_METHOD_LOCAL && reason[0]
                      : method == BROMIDE_METHOD_AUTO && !reason[0]);
        CHECK((bromide_look_to_table(look, 2, table) != BROMIDE_OK) ==
              (is_auto || options.method == BROMIDE_METHOD_LOCAL));
        bromide_look_free(look);
        bromide_grader_free(grader);
    }
    options.method = BROMIDE_METHOD_LOCAL;
    options.must_be_global = 1;
    REFUSED(bromide_grade(&in, &wanted, &out, &options, NULL, NULL), BROMIDE_INVALID_ARGUMENT,
            "must_be_global");
}

static double luma(const uint8_t* colour) {
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2];
}

static void plain_options(void) {
    const bromide_grade_options usual = bromide_default_grade_options();
    bromide_grade_options options = usual;
    options.strength = 0.5F;
    OK(bromide_grade(&in, &wanted, &out, &options, NULL, NULL));
    EACH_PIXEL {
        CHECK(abs(2 * result.at[y][x][1] - source.at[y][x][1] - edited.at[y][x][1]) <= 1);
    }

    options = usual;
    options.only = BROMIDE_PART_COLOUR;
    OK(bromide_grade(&in, &wanted, &out, &options, NULL, NULL));
    options.only = BROMIDE_PART_TONE;
    OK(bromide_grade(&in, &wanted, &other_out, &options, NULL, NULL));
    EACH_PIXEL {
        CHECK(fabs(luma(result.at[y][x]) - luma(source.at[y][x])) < 1);
        CHECK(fabs(luma(other.at[y][x]) - luma(edited.at[y][x])) < 1);
    }

    options = usual;
    options.max_slope = 1;
    OK(bromide_grade(&in, &wanted, &out, &options, NULL, NULL));
    EACH_PIXEL {
        CHECK(abs(result.at[y][x][0] - result.at[0][0][0]) <=
              abs(source.at[y][x][0] - source.at[0][0][0]) + 1);
    }

    options = usual;
    options.dither = 1;
    OK(bromide_grade(&in, &wanted, &out, &options, NULL, NULL));
    options.dither_seed = 7;
    OK(bromide_grade(&in, &wanted, &other_out, &options, NULL, NULL));
    CHECK(distance(&result, &other) > 0 && distance(&result, &edited) <= 2);

    options = usual;
    options.has_nodata = 1;
    options.nodata = 1;
    result = source;
    memset(result.at[0], 1, sizeof result.at[0]);
    OK(bromide_grade(&out, &wanted, &out, &options, NULL, NULL));
    CHECK(result.at[0][3][0] == 1 && abs(result.at[9][3][0] - edited.at[9][3][0]) <= 2);
}

/// As a raw developer has its pixels: linear floats with a fourth channel that means nothing.
static void linear_floats(void) {
    static float floats[PIXELS][4];
    bromide_pixels pixels = bromide_pixels_of(floats, WIDTH, HEIGHT, BROMIDE_FLOAT32, BROMIDE_RGBA);
    pixels.alpha = BROMIDE_ALPHA_PADDING;
    pixels.encoding = BROMIDE_ENCODING_LINEAR;
    OK(bromide_convert(&in, &pixels));
    OK(bromide_grade(&pixels, &wanted, &pixels, NULL, NULL, NULL));
    OK(bromide_convert(&pixels, &out));
    CHECK(distance(&result, &edited) <= 1);
}

static void masks(void) {
    static uint8_t left[HEIGHT][WIDTH];
    other = edited;
    EACH_PIXEL {
        left[y][x] = x < WIDTH / 2 ? 255 : 0;
        other.at[y][x][0] &= left[y][x];
    }
    const bromide_pixels mask = bromide_pixels_of(left, WIDTH, HEIGHT, BROMIDE_UINT8, BROMIDE_GREY);
    bromide_grade_options options = bromide_default_grade_options();
    options.mask = options.reference_mask = &mask;
    options.confine = 1;
    OK(bromide_grade(&in, &other_out, &out, &options, NULL, NULL));
    EACH_PIXEL {
        CHECK(result.at[y][x][0] == (left[y][x] ? edited : source).at[y][x][0]);
    }

    // The same with the reference's own mask, and a soft edge. The grader has copied its mask.
    options.reference_mask = NULL;
    options.feather = 8;
    bromide_grader* grader = grader_for(&options);
    bromide_reference* reference;
    OK(bromide_reference_new(grader, 0, &reference));
    OK(bromide_reference_add(reference, &other_out, &mask, NULL, NULL));
    memset(left, 100, sizeof left);
    bromide_look* look = fitted(grader, reference);
    OK(bromide_grader_apply(grader, look, &in, &out, NULL, NULL));
    int changed_outside = 0;
    for (int y = 0; y < HEIGHT; ++y) {
        CHECK(result.at[y][0][0] == edited.at[y][0][0] &&
              result.at[y][WIDTH - 1][0] == source.at[y][WIDTH - 1][0]);
        changed_outside += result.at[y][WIDTH / 2][0] != source.at[y][WIDTH / 2][0];
    }
    CHECK(changed_outside > 0);
    bromide_look_free(look);
    bromide_grader_free(grader);

    grader = grader_for(&options);
    CHECK(strncmp(bromide_last_warnings(), "mask: the mask is nowhere white", 31) == 0);
    bromide_grader_free(grader);
}

static void references(void) {
    bromide_grader* grader = grader_for(NULL);
    bromide_reference* reference;
    OK(bromide_reference_new(grader, 0, &reference));
    for (int top = 0; top < HEIGHT; top += HEIGHT / 2) {
        const bromide_pixels half =
            bromide_pixels_of(edited.at[top], WIDTH, HEIGHT / 2, BROMIDE_UINT8, BROMIDE_RGB);
        OK(bromide_reference_add(reference, &half, NULL, NULL, NULL));
    }
    bromide_look* look = fitted(grader, reference);
    OK(bromide_grader_apply(grader, look, &in, &out, NULL, NULL));
    CHECK(distance(&result, &edited) == 0);
    bromide_look_free(look);

    // A grey source takes the luma of a reference, which here is flat and so earns a warning.
    const uint8_t orange[] = {200, 100, 50};
    uint8_t greys[] = {10, 20};
    const bromide_pixels flat = bromide_pixels_of_const(orange, 1, 1, BROMIDE_UINT8, BROMIDE_RGB);
    const bromide_pixels grey = bromide_pixels_of(greys, 2, 1, BROMIDE_UINT8, BROMIDE_GREY);
    bromide_measurement* measurement;
    OK(bromide_reference_new(grader, 1, &reference));
    OK(bromide_reference_add(reference, &flat, NULL, NULL, NULL));
    CHECK(strcmp(bromide_last_warnings(),
                 "reference: the reference is one flat colour, so the look has no contrast\n") == 0);
    OK(bromide_grader_measure(grader, &grey, NULL, NULL, &measurement));
    CHECK(bromide_last_warnings()[0] == '\0');
    OK(bromide_grader_fit(grader, measurement, reference, &look));
    OK(bromide_grader_apply(grader, look, &grey, &grey, NULL, NULL));
    CHECK(greys[0] == 124 && greys[1] == 124);
    bromide_grader_free(grader);
    bromide_reference_free(reference);
    bromide_measurement_free(measurement);
    bromide_look_free(look);
}

typedef struct Watch {
    double last_share;
    double stop_at;
    bromide_status answer;
} Watch;

static bromide_status watch(double share, void* user) {
    Watch* state = user;
    CHECK(share >= state->last_share && share <= 1);
    state->last_share = share;
    return share >= state->stop_at ? state->answer : BROMIDE_OK;
}

static void progress(void) {
    Watch state = {0, 2, BROMIDE_CANCELLED};
    OK(bromide_grade(&in, &wanted, &out, NULL, watch, &state));
    CHECK(state.last_share == 1);

    result = source;
    state = (Watch){0, 0.3, BROMIDE_CANCELLED};
    REFUSED(bromide_grade(&in, &wanted, &out, NULL, watch, &state), BROMIDE_CANCELLED, "cancelled");
    CHECK(state.last_share < 1 && distance(&result, &source) == 0);
    state = (Watch){0, 0.6, BROMIDE_FILE_ACCESS};
    REFUSED(bromide_grade(&in, &wanted, &out, NULL, watch, &state), BROMIDE_FILE_ACCESS, "progress");
}

static bromide_status fail_to_read(const bromide_box* box, const bromide_pixels* tile, void* user) {
    return box->y > 0 ? BROMIDE_FILE_ACCESS : read_tile(box, tile, user);
}

static void tiles(void) {
    bromide_grade_options options = bromide_default_grade_options();
    options.method = BROMIDE_METHOD_LINEAR;
    options.keep_detail = 1;
    OK(bromide_grade(&in, &wanted, &other_out, &options, NULL, NULL));

    const bromide_pixels shape = rgb(NULL);
    bromide_tiled_picture picture = bromide_tiled_picture_of(&shape, read_tile, &wanted);
    picture.tile_width = 40;
    picture.tile_height = 25;
    bromide_grader* grader = grader_for(&options);
    bromide_reference* reference;
    bromide_measurement* measurement;
    bromide_look* look;
    OK(bromide_reference_new(grader, 0, &reference));
    OK(bromide_reference_add_tiled(reference, &picture, NULL, NULL, NULL));
    picture.user = &in;
    OK(bromide_grader_measure_tiled(grader, &picture, NULL, NULL, &measurement));
    OK(bromide_grader_fit(grader, measurement, reference, &look));
    memset(&result, 0, sizeof result);
    OK(bromide_grader_apply_tiled(grader, look, &picture, write_tile, NULL, &out));
    CHECK(distance(&result, &other) == 0);

    picture.read = fail_to_read;
    REFUSED(bromide_grader_apply_tiled(grader, look, &picture, write_tile, NULL, &out), BROMIDE_FILE_ACCESS,
            "read");

    const bromide_region region = {{40, 25, 10, 8}, WIDTH, HEIGHT};
    bromide_box box;
    bromide_pixels margin = in, part = out;
    OK(bromide_grader_get_source_box(grader, &region, &box));
    CHECK(box.x < region.box.x && box.width > region.box.width);
    OK(bromide_pixels_crop(&margin, &box));
    OK(bromide_pixels_crop(&part, &region.box));
    OK(bromide_grader_apply_region(grader, look, &region, 0, &margin, &part));
    CHECK(memcmp(result.at[27][40], source.at[27][40], 30) == 0 && distance(&result, &other) > 0);
    OK(bromide_grader_apply_region(grader, look, &region, 1, &margin, &part));
    CHECK(distance(&result, &other) == 0);

    bromide_look_free(look);
    bromide_measurement_free(measurement);
    bromide_reference_free(reference);
    bromide_grader_free(grader);
}

/// It frees the look.
static void check_rotates_channels(bromide_look* look, double strength) {
    bromide_grader* grader = grader_for(NULL);
    OK(bromide_grader_apply(grader, look, &in, &out, NULL, NULL));
    EACH_PIXEL {
        const uint8_t* colour = source.at[y][x];
        for (int c = 0; c < 3; ++c) {
            CHECK(fabs(result.at[y][x][c] - (colour[c] + strength * (colour[(c + 1) % 3] - colour[c]))) <
                  0.6);
        }
    }
    bromide_grader_free(grader);
    bromide_look_free(look);
}

static void tables_and_cube_files(void) {
    static const char text[] = "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1\n";
    const float nodes[] = {0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 1, 0, 1, 1, 1};
    const char* path = "c_api_\xC3\xA9t\xC3\xA9.cube";
    float finer[27 * 3];
    bromide_look *look, *second;
    OK(bromide_look_from_table(2, nodes, &look));
    OK(bromide_look_to_table(look, 3, finer));
    CHECK(finer[3] == 0 && finer[5] == 0.5F && finer[80] == 1);
    OK(bromide_look_adjust(look, 0.25F, BROMIDE_PART_ALL, &second));
    check_rotates_channels(second, 0.25);

    if (BROMIDE_WITH_IO) {
        OK(bromide_look_parse_cube(text, strlen(text), &second));
        check_rotates_channels(second, 1);
        OK(bromide_look_save_cube(look, path, 3, 5));
        OK(bromide_look_load_cube(path, &second));
        check_rotates_channels(second, 1);
        CHECK(bromide_look_save_cube(look, path, 1, 0) == BROMIDE_INVALID_ARGUMENT);
        REFUSED(bromide_look_parse_cube(text, 20, &second), BROMIDE_FILE_FORMAT, "text");
        REFUSED(bromide_look_load_cube("no/such.cube", &second), BROMIDE_FILE_ACCESS, "such.cube");
        remove(path);
    } else {
        REFUSED(bromide_look_load_cube(path, &second), BROMIDE_UNAVAILABLE, "BROMIDE_WITH_IO");
    }
    check_rotates_channels(look, 1);
}

enum { FRAMES = 9, NEIGHBOURS = 2 };

/// Every other frame is 6 levels too bright.
static Picture frame(int number) {
    Picture picture = source;
    for (int i = 0; i < PIXELS * 3; ++i) {
        ((uint8_t*)&picture)[i] += number % 2 * 6;
    }
    return picture;
}

/// Odd frames take the longer way, through a measurement and a look.
static void grade_frames(bromide_sequence_mode mode, Picture* graded) {
    bromide_grader* grader = grader_for(NULL);
    bromide_reference* reference = mode == BROMIDE_SEQUENCE_DEFLICKER ? NULL : reference_for(grader);
    bromide_sequence* sequence;
    OK(bromide_sequence_new(grader, mode, reference, NEIGHBOURS, &sequence));
    bromide_reference_free(reference);

    const int delay = mode == BROMIDE_SEQUENCE_EACH     ? 0
                      : mode == BROMIDE_SEQUENCE_POOLED ? FRAMES
                                                        : NEIGHBOURS;
    int done = 0;
    for (int added = 0; added <= FRAMES; ++added) {
        other = frame(added);
        if (added == FRAMES) {
            OK(bromide_sequence_finish(sequence));
        } else if (added % 2 == 0) {
            OK(bromide_sequence_add(sequence, &other_out, NULL, NULL));
        } else {
            bromide_measurement* measurement;
            OK(bromide_grader_measure(grader, &other_out, NULL, NULL, &measurement));
            OK(bromide_sequence_add_measurement(sequence, measurement));
            bromide_measurement_free(measurement);
        }
        for (int next; (next = bromide_sequence_next_ready(sequence)) >= 0; ++done) {
            CHECK(next == done && added == (next + delay < FRAMES ? next + delay : FRAMES));
            graded[next] = frame(next);
            const bromide_pixels pixels = rgb(&graded[next]);
            if (next % 2 == 0) {
                OK(bromide_sequence_apply_next(sequence, &pixels, &pixels, NULL, NULL));
            } else {
                bromide_look* look;
                OK(bromide_sequence_take_look(sequence, &look));
                OK(bromide_grader_apply(grader, look, &pixels, &pixels, NULL, NULL));
                bromide_look_free(look);
            }
        }
    }
    CHECK(done == FRAMES);
    bromide_sequence_free(sequence);
    bromide_grader_free(grader);
}

static void sequences(void) {
    static Picture graded[FRAMES];
    grade_frames(BROMIDE_SEQUENCE_EACH, graded);
    CHECK(distance(&graded[3], &edited) == 0 && distance(&graded[4], &edited) == 0);
    for (int mode = BROMIDE_SEQUENCE_POOLED; mode <= BROMIDE_SEQUENCE_SMOOTH; ++mode) {
        grade_frames(mode, graded);
        CHECK(mean_distance(&graded[3], &graded[4]) > 6 && mean_distance(&graded[4], &edited) < 9);
    }
    grade_frames(BROMIDE_SEQUENCE_DEFLICKER, graded);
    CHECK(mean_distance(&graded[3], &graded[4]) < 2 && mean_distance(&graded[4], &source) < 6);

    bromide_grade_options options = bromide_default_grade_options();
    options.method = BROMIDE_METHOD_AUTO;
    bromide_grader* grader = grader_for(&options);
    bromide_sequence* sequence;
    bromide_method method;
    const char* reason;
    OK(bromide_sequence_new(grader, BROMIDE_SEQUENCE_DEFLICKER, NULL, 1, &sequence));
    bromide_grader_free(grader);
    OK(bromide_sequence_get_choice(sequence, &method, &reason));
    CHECK(method == BROMIDE_METHOD_LIGHT && strstr(reason, "flicker") != NULL);
    bromide_sequence_free(sequence);
}

void test_grading(void) {
    source = scene();
    edited = edited_scene();
    in = rgb(&source);
    wanted = rgb(&edited);
    out = rgb(&result);
    other_out = rgb(&other);
    methods();
    plain_options();
    linear_floats();
    masks();
    references();
    progress();
    tiles();
    tables_and_cube_files();
    sequences();
}
