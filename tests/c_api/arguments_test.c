// Null and wrong arguments. library_test.py checks that every function of the header is called here.

#include <limits.h>
#include <math.h>
#include <stdio.h>

#include "check.h"

#define INVALID(call, text) REFUSED(call, BROMIDE_INVALID_ARGUMENT, text)

// EACH_NULL makes a call once for each argument that is marked P, with that one NULL, and then as it stands.
static int to_null, marked;

static int is_its_turn(void) {
    return marked++ == to_null;
}

#define P(pointer) (is_its_turn() ? NULL : (pointer))
#define EACH_NULL(call)                                           \
    for (to_null = 0, marked = 1; to_null <= marked; ++to_null) { \
        marked = 0;                                               \
        const bromide_status status = (call);                     \
        if (to_null < marked) {                                   \
            INVALID(status, "NULL");                              \
        } else {                                                  \
            OK(status);                                           \
        }                                                         \
    }

static Picture source, result;
static float planes[3][HEIGHT][WIDTH], field[HEIGHT + 1][WIDTH + 1][3];
static bromide_pixels in, out, floats, floats_out, small;

static void versions_and_messages(void) {
    CHECK(bromide_api_level() == BROMIDE_API_LEVEL && strchr(bromide_version(), '.') != NULL);

    // An error outlasts the calls that tidy up after it.
    INVALID(bromide_set_host_threads(-3), "-3");
    OK(bromide_device_sync(NULL));
    CHECK(strstr(bromide_last_error(), "-3") != NULL && bromide_last_warnings()[0] == '\0');

    // A long message is cut between two characters, wherever they fall.
    static char name[6002];
    for (int start = 0; start < 2; ++start) {
        memset(name, 'x', sizeof name - 1);
        for (int i = start; i < 5998; i += 2) {
            name[i] = '\xC3';
            name[i + 1] = '\xA9';
        }
        bromide_device* device;
        INVALID(bromide_device_open(name, &device), "cannot open");
        const size_t length = strlen(bromide_last_error());
        CHECK(length > 1000 && length < 6000 && bromide_last_error()[length - 1] == '\xA9');
    }
}

static void devices(void) {
    bromide_device *host, *failed;
    bromide_device_info info = bromide_empty_device_info();
    int count;
    EACH_NULL(bromide_device_open(P("host"), P(&host)));
    failed = host;
    INVALID(bromide_device_open("abacus", &failed), "abacus");
    CHECK(failed == NULL);
    REFUSED(bromide_device_open("cuda:999", &failed), BROMIDE_UNAVAILABLE, "cuda:999");
    REFUSED(bromide_device_adopt_cuda_stream(host, NULL, &failed), BROMIDE_DEVICE_MISMATCH, "cuda");
    REFUSED(bromide_device_adopt_cuda_stream(NULL, NULL, &failed), BROMIDE_DEVICE_MISMATCH, "cuda");
    INVALID(bromide_device_adopt_cuda_stream(host, NULL, NULL), "NULL");
    INVALID(bromide_device_adopt_opencl_queue(NULL, &failed), "queue");
    INVALID(bromide_device_adopt_opencl_queue(NULL, NULL), "NULL");
    OK(bromide_device_warm_up(NULL));
    OK(bromide_device_set_cache_limit(NULL, 0));
    OK(bromide_device_release_cached_memory(NULL));
    EACH_NULL(bromide_device_get_info(NULL, P(&info)));
    EACH_NULL(bromide_count_devices(P(&count)));
    EACH_NULL(bromide_describe_device(0, P(&info)));
    INVALID(bromide_describe_device(count, &info), "index");
    INVALID(bromide_describe_device(-1, &info), "index");
    EACH_NULL(bromide_get_host_threads(P(&count)));
    bromide_device_free(host);
}

/// The two ways in which pixels are read must both refuse them, as an input and as an output.
#define BAD_PIXELS(change, status, text)                                     \
    do {                                                                     \
        bromide_pixels bad = floats;                                         \
        bad.change;                                                          \
        REFUSED(bromide_convert(&bad, &floats_out), status, text);           \
        REFUSED(bromide_convert(&floats_out, &bad), status, "to: ");         \
        REFUSED(bromide_box_blur(&bad, 1, &floats_out), status, "pixels: "); \
        REFUSED(bromide_box_blur(&floats_out, 1, &bad), status, "out: ");    \
    } while (0)

static void descriptions(void) {
    const bromide_status invalid = BROMIDE_INVALID_ARGUMENT;
    BAD_PIXELS(struct_size = 0, invalid, "struct_size");
    BAD_PIXELS(struct_size = 13, invalid, "struct_size");
    BAD_PIXELS(struct_size = SIZE_MAX - 7, invalid, "struct_size");
    BAD_PIXELS(data = NULL, invalid, "data is NULL");
    BAD_PIXELS(width = -1, invalid, "shape");
    BAD_PIXELS(height = INT_MIN, invalid, "shape");
    BAD_PIXELS(type = 0, invalid, "type is 0");
    BAD_PIXELS(type = INT_MIN, invalid, "type is");
    BAD_PIXELS(type = BROMIDE_UINT32, invalid, "for sums");
    BAD_PIXELS(layout = 13, invalid, "layout is 13");
    BAD_PIXELS(layout = BROMIDE_BANDS, invalid, "bands is 0");
    BAD_PIXELS(bands = 2, invalid, "bands is 2");
    BAD_PIXELS(alpha = 3, invalid, "alpha is 3");
    BAD_PIXELS(encoding = -1, invalid, "encoding is -1");
    BAD_PIXELS(row_stride = 8, invalid, "overlap");
    BAD_PIXELS(row_stride = WIDTH * 4 + 1, invalid, "multiple");
    BAD_PIXELS(pixel_stride = 2, invalid, "multiple");
    BAD_PIXELS(offset = 1, invalid, "multiple");
    BAD_PIXELS(row_stride = PTRDIFF_MIN, BROMIDE_TOO_LARGE, "row_stride");
    BAD_PIXELS(pixel_stride = PTRDIFF_MAX, BROMIDE_TOO_LARGE, "pixel_stride");
    BAD_PIXELS(channel_stride = PTRDIFF_MIN, BROMIDE_TOO_LARGE, "channel_stride");
    BAD_PIXELS(offset = SIZE_MAX, BROMIDE_TOO_LARGE, "offset");

    EACH_NULL(bromide_convert(P(&in), P(&out)));
    REFUSED(bromide_convert(&in, &small), BROMIDE_SHAPE_MISMATCH, "96x64");

    bromide_pixels pixels = in;
    const bromide_box box = {1, 1, 4, 4};
    EACH_NULL(bromide_pixels_crop(P(&pixels), P(&box)));
    INVALID(bromide_pixels_crop(&pixels, &box), "not inside");

    bromide_buffer* buffer;
    EACH_NULL(bromide_buffer_new(P(&pixels), P(&buffer)));
    bromide_buffer_free(buffer);
    pixels = bromide_pixels_of(NULL, INT_MAX, 1, BROMIDE_UINT8, BROMIDE_RGB);
    REFUSED(bromide_buffer_new(&pixels, &buffer), BROMIDE_TOO_LARGE, "pixels: ");
    pixels = bromide_pixels_of(NULL, 1 << 29, 1 << 29, BROMIDE_UINT8, BROMIDE_GREY);
    REFUSED(bromide_buffer_new(&pixels, &buffer), BROMIDE_OUT_OF_MEMORY, "");
    CHECK(buffer == NULL && pixels.data == NULL);
}

static void older_and_newer_structs(void) {
    // An older program's struct ends early, so what lies after it is not read.
    const Picture edited = edited_scene();
    bromide_pixels reference = rgb(&edited);
    reference.struct_size = offsetof(bromide_pixels, row_stride);
    reference.row_stride = 1;
    bromide_grade_options older;
    memset(&older, 0xFF, sizeof older);
    older.struct_size = offsetof(bromide_grade_options, method);
    OK(bromide_grade(&in, &reference, &out, &older, NULL, NULL));
    CHECK(distance(&result, &edited) == 0);
    const bromide_box box = {1, 1, 4, 4};
    INVALID(bromide_pixels_crop(&reference, &box), "struct_size");

    // Nor is it written.
    bromide_device_info info = bromide_empty_device_info();
    info.struct_size = offsetof(bromide_device_info, name);
    OK(bromide_device_get_info(NULL, &info));
    CHECK(strcmp(info.id, "host") == 0 && info.name[0] == '\0' && info.struct_size < sizeof info);

    struct {
        bromide_grade_options known;
        uint64_t unknown;
    } newer = {bromide_default_grade_options(), 0};
    newer.known.struct_size = sizeof newer;
    newer.known.strength = 0;
    OK(bromide_grade(&in, &reference, &out, &newer.known, NULL, NULL));
    CHECK(distance(&result, &source) == 0);
    newer.unknown = 1;
    REFUSED(bromide_grade(&in, &reference, &out, &newer.known, NULL, NULL), BROMIDE_UNAVAILABLE, "newer");
}

#define BAD_OPTIONS(change, status, text)                                       \
    do {                                                                        \
        bromide_grade_options bad = bromide_default_grade_options();            \
        bromide_grader* none;                                                   \
        bad.change;                                                             \
        REFUSED(bromide_grade(&in, &in, &out, &bad, NULL, NULL), status, text); \
        REFUSED(bromide_grader_new(&bad, NULL, &none), status, text);           \
    } while (0)

static void grading_in_one_call(void) {
    EACH_NULL(bromide_grade(P(&in), P(&in), P(&out), NULL, NULL, NULL));
    REFUSED(bromide_grade(&in, &in, &small, NULL, NULL, NULL), BROMIDE_SHAPE_MISMATCH, "output");
    BAD_OPTIONS(struct_size = 0, BROMIDE_INVALID_ARGUMENT, "struct_size");
    BAD_OPTIONS(method = 8, BROMIDE_INVALID_ARGUMENT, "method is 8");
    BAD_OPTIONS(only = -1, BROMIDE_INVALID_ARGUMENT, "only is -1");
    BAD_OPTIONS(strength = NAN, BROMIDE_INVALID_ARGUMENT, "strength");
    BAD_OPTIONS(max_slope = 0.5F, BROMIDE_INVALID_ARGUMENT, "max_slope");
    BAD_OPTIONS(confine = 1, BROMIDE_INVALID_ARGUMENT, "needs a mask");
    BAD_OPTIONS(feather = 3, BROMIDE_INVALID_ARGUMENT, "needs confine");
    BAD_OPTIONS(mask = &floats_out, BROMIDE_INVALID_ARGUMENT, "mask");  // It is all black.
}

static void tiles(const bromide_grader* grader, bromide_reference* reference, const bromide_look* look) {
    bromide_tiled_picture tiled = bromide_tiled_picture_of(&in, read_tile, &in);
    bromide_measurement* measurement;
    EACH_NULL(bromide_reference_add_tiled(P(reference), P(&tiled), NULL, NULL, NULL));
    EACH_NULL(bromide_grader_measure_tiled(P(grader), P(&tiled), NULL, NULL, P(&measurement)));
    bromide_measurement_free(measurement);
    EACH_NULL(bromide_grader_apply_tiled(P(grader), P(look), P(&tiled), P(write_tile), NULL, &out));
    REFUSED(bromide_reference_add_tiled(reference, &tiled, &small, NULL, NULL), BROMIDE_SHAPE_MISMATCH,
            "mask");
    tiled.tile_width = 0;
    INVALID(bromide_grader_apply_tiled(grader, look, &tiled, write_tile, NULL, &out), "tiles of 0x512");
    tiled.read = NULL;
    INVALID(bromide_grader_measure_tiled(grader, &tiled, NULL, NULL, &measurement), "read");
    tiled.whole = NULL;
    INVALID(bromide_grader_measure_tiled(grader, &tiled, NULL, NULL, &measurement), "whole");

    bromide_region region = {{0, 0, WIDTH, HEIGHT}, WIDTH, HEIGHT};
    bromide_box box;
    EACH_NULL(bromide_grader_get_source_box(P(grader), P(&region), P(&box)));
    EACH_NULL(bromide_grader_apply_region(P(grader), P(look), P(&region), 1, P(&in), P(&out)));
    INVALID(bromide_grader_apply_region(grader, look, &region, 2, &in, &out), "strength");
    region.box.x = 1;
    INVALID(bromide_grader_get_source_box(grader, &region, &box), "not inside");
}

static void looks(const bromide_look* look) {
    bromide_look* made;
    bromide_method method;
    float table[8 * 3];
    EACH_NULL(bromide_look_get_choice(P(look), P(&method), NULL));
    EACH_NULL(bromide_look_adjust(P(look), 1, BROMIDE_PART_TONE, P(&made)));
    bromide_look_free(made);
    INVALID(bromide_look_adjust(look, -1, BROMIDE_PART_ALL, &made), "strength");
    INVALID(bromide_look_adjust(look, 1, 3, &made), "only is 3");
    EACH_NULL(bromide_look_to_table(P(look), 2, P(table)));
    INVALID(bromide_look_to_table(look, 0, table), "size");
    EACH_NULL(bromide_look_from_table(2, P(table), P(&made)));
    bromide_look_free(made);
    INVALID(bromide_look_from_table(257, table, &made), "size");
    table[4] = NAN;
    INVALID(bromide_look_from_table(2, table, &made), "");

    if (BROMIDE_WITH_IO) {
        const char *path = "c_api_arguments.cube", *text = "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n";
        EACH_NULL(bromide_look_save_cube(P(look), P(path), 1, 0));
        EACH_NULL(bromide_look_load_cube(P(path), P(&made)));
        bromide_look_free(made);
        EACH_NULL(bromide_look_parse_cube(P(text), strlen(text), P(&made)));
        bromide_look_free(made);
        INVALID(bromide_look_save_cube(look, path, 2, 0), "dimensions");
        INVALID(bromide_look_save_cube(look, path, 3, -1), "-1");
        REFUSED(bromide_look_save_cube(look, "no/such.cube", 3, 0), BROMIDE_FILE_ACCESS, "such.cube");
        CHECK(remove(path) == 0);
    }
}

static void sequences(const bromide_grader* grader, const bromide_reference* reference) {
    bromide_sequence* sequence;
    bromide_look* look;
    bromide_method method;
    INVALID(bromide_sequence_new(grader, 4, reference, 1, &sequence), "mode is 4");
    INVALID(bromide_sequence_new(grader, BROMIDE_SEQUENCE_SMOOTH, reference, -1, &sequence), "neighbours");
    INVALID(bromide_sequence_new(grader, BROMIDE_SEQUENCE_POOLED, NULL, 1, &sequence), "reference");
    EACH_NULL(bromide_sequence_new(P(grader), BROMIDE_SEQUENCE_EACH, reference, 0, P(&sequence)));
    CHECK(bromide_sequence_next_ready(NULL) == -1 && bromide_sequence_next_ready(sequence) == -1);
    INVALID(bromide_sequence_apply_next(sequence, &in, &out, NULL, NULL), "not ready");
    INVALID(bromide_sequence_take_look(sequence, &look), "not ready");
    EACH_NULL(bromide_sequence_add(P(sequence), P(&in), NULL, NULL));
    EACH_NULL(bromide_sequence_add_measurement(P(sequence), NULL));
    EACH_NULL(bromide_sequence_finish(P(sequence)));
    INVALID(bromide_sequence_add(sequence, &in, NULL, NULL), "finished");
    INVALID(bromide_sequence_add_measurement(sequence, NULL), "finished");
    EACH_NULL(bromide_sequence_get_choice(P(sequence), P(&method), NULL));
    EACH_NULL(bromide_sequence_apply_next(P(sequence), P(&in), P(&out), NULL, NULL));
    EACH_NULL(bromide_sequence_take_look(P(sequence), P(&look)));
    bromide_look_free(look);
    bromide_sequence_free(sequence);
}

static void grading_in_steps(void) {
    bromide_grader* grader;
    bromide_reference* reference;
    bromide_measurement* measurement;
    bromide_look* look;
    bromide_pixels sums = floats;
    sums.type = BROMIDE_INT32;
    EACH_NULL(bromide_grader_new(NULL, NULL, P(&grader)));
    EACH_NULL(bromide_reference_new(P(grader), 0, P(&reference)));
    INVALID(bromide_grader_measure(grader, &sums, NULL, NULL, &measurement), "source: ");
    EACH_NULL(bromide_grader_measure(P(grader), P(&in), NULL, NULL, P(&measurement)));
    INVALID(bromide_grader_fit(grader, measurement, reference, &look), "no picture");
    REFUSED(bromide_reference_add(reference, &in, &small, NULL, NULL), BROMIDE_SHAPE_MISMATCH, "mask");
    EACH_NULL(bromide_reference_add(P(reference), P(&in), NULL, NULL, NULL));
    EACH_NULL(bromide_grader_fit(P(grader), P(measurement), P(reference), P(&look)));
    EACH_NULL(bromide_grader_apply(P(grader), P(look), P(&in), P(&out), NULL, NULL));
    REFUSED(bromide_grader_apply(grader, look, &in, &floats_out, NULL, NULL), BROMIDE_SHAPE_MISMATCH,
            "float32");
    tiles(grader, reference, look);
    looks(look);
    sequences(grader, reference);
    bromide_grader_free(grader);
    bromide_reference_free(reference);
    bromide_measurement_free(measurement);
    bromide_look_free(look);
}

static void histograms_and_curves(void) {
    bromide_histogram *histogram, *of_floats;
    const uint64_t* counts;
    int channels, bins;
    float range[] = {1, 0};
    INVALID(bromide_histogram_new(&floats, NULL, -1, NULL, &histogram), "-1");
    INVALID(bromide_histogram_new(&floats, NULL, 0, range, &histogram), "range");
    INVALID(bromide_histogram_new(&in, &floats, 0, NULL, &histogram),
            "mask: its type is float32, and must be uint8");
    REFUSED(bromide_histogram_new(&in, &in, 0, NULL, &histogram), BROMIDE_SHAPE_MISMATCH, "mask");
    EACH_NULL(bromide_histogram_new(P(&in), NULL, 0, NULL, P(&histogram)));
    OK(bromide_histogram_new(&floats, NULL, 0, NULL, &of_floats));
    EACH_NULL(bromide_histogram_add(P(histogram), P(histogram)));
    REFUSED(bromide_histogram_add(histogram, of_floats), BROMIDE_SHAPE_MISMATCH, "2048");
    EACH_NULL(bromide_histogram_get_size(P(histogram), P(&channels), P(&bins)));
    EACH_NULL(bromide_histogram_get_counts(P(histogram), 0, P(&counts)));
    INVALID(bromide_histogram_get_counts(histogram, 3, &counts), "channel");
    EACH_NULL(bromide_histogram_get_range(P(histogram), 0, P(range)));
    INVALID(bromide_histogram_get_range(histogram, -1, range), "channel");

    bromide_curves* curves;
    const float values[] = {0, 1, NAN};
    double value;
    EACH_NULL(bromide_curves_new(P(values), 2, 1, 0, 1, P(&curves)));
    REFUSED(bromide_curves_apply(curves, &in, &out), BROMIDE_SHAPE_MISMATCH, "1 curves");
    bromide_curves_free(curves);
    INVALID(bromide_curves_new(values, -2, 1, 0, 1, &curves), "count");
    INVALID(bromide_curves_new(values, 2, 0, 0, 1, &curves), "channels");
    INVALID(bromide_curves_new(values, 3, 1, 0, 1, &curves), "value 2");
    INVALID(bromide_curves_new(values, 2, 1, 1, 0, &curves), "min");
    CHECK(bromide_curves_match(of_floats, histogram, &curves) == BROMIDE_SHAPE_MISMATCH);
    EACH_NULL(bromide_curves_match(P(histogram), P(histogram), P(&curves)));
    EACH_NULL(bromide_curves_evaluate(P(curves), 0, 1, P(&value)));
    INVALID(bromide_curves_evaluate(curves, 3, 1, &value), "channel");
    EACH_NULL(bromide_curves_apply(P(curves), P(&in), P(&out)));
    bromide_curves_free(curves);
    bromide_histogram_free(histogram);
    bromide_histogram_free(of_floats);
}

static void primitives(void) {
    const bromide_pixels turned = bromide_pixels_of(field, HEIGHT, WIDTH, BROMIDE_FLOAT32, BROMIDE_GREY);
    const bromide_pixels table =
        bromide_pixels_of(field, WIDTH + 1, HEIGHT + 1, BROMIDE_FLOAT32, BROMIDE_GREY);
    const bromide_pixels tensors = bromide_pixels_of(field, WIDTH, HEIGHT, BROMIDE_FLOAT32, BROMIDE_RGB);
    const bromide_pixels third = bromide_pixels_of(planes[2], WIDTH, HEIGHT, BROMIDE_FLOAT32, BROMIDE_GREY);
    EACH_NULL(bromide_add(P(&in), P(&in), P(&out)));
    INVALID(bromide_add(&in, &floats, &out), "second: its type is float32, and must be uint8");
    EACH_NULL(bromide_transpose(P(&floats), P(&turned)));
    REFUSED(bromide_transpose(&in, &out), BROMIDE_SHAPE_MISMATCH, "64x96");
    EACH_NULL(bromide_scan(P(&floats), BROMIDE_AXIS_X, 0, P(&floats_out)));
    INVALID(bromide_scan(&floats, 2, 0, &floats_out), "axis");
    INVALID(bromide_scan(&in, BROMIDE_AXIS_X, 0, &out), "its type is uint8");
    EACH_NULL(bromide_summed_area_table(P(&floats), 0, P(&table)));
    INVALID(bromide_summed_area_table(&in, 0, &table), "must be uint32, int32, uint64 or int64");
    REFUSED(bromide_summed_area_table(&floats, 0, &floats_out), BROMIDE_SHAPE_MISMATCH, "97x65");

    bromide_pixels odd = in;
    odd.channel_stride = PIXELS;
    INVALID(bromide_box_blur(&odd, 1, &out), "interleaved");
    odd = bromide_pixels_of(&source, 4, 4, BROMIDE_UINT8, BROMIDE_ARGB);
    INVALID(bromide_smooth(&odd, 1, &odd, NULL, NULL, NULL), "last channel");
    EACH_NULL(bromide_box_blur(P(&in), 1, P(&out)));
    INVALID(bromide_box_blur(&in, -1, &out), "radius");
    REFUSED(bromide_box_blur(&in, 1, &in), BROMIDE_OVERLAP, "overlaps");
    EACH_NULL(bromide_variable_blur(P(&in), P(&floats), P(&out)));
    INVALID(bromide_variable_blur(&in, &in, &out), "radii");
    EACH_NULL(bromide_local_statistics(P(&floats), 1, P(&floats_out), P(&third)));
    INVALID(bromide_local_statistics(&floats, 1, &floats_out, &out), "variance");
    EACH_NULL(bromide_guided_filter(P(&in), P(&floats), 1, 0.01F, P(&out)));
    INVALID(bromide_guided_filter(&in, &floats, 1, 0, &out), "epsilon");

    bromide_tensor_options shape = bromide_default_tensor_options();
    bromide_smooth_options solving = bromide_default_smooth_options();
    EACH_NULL(bromide_estimate_tensors(P(&in), P(&tensors), NULL));
    shape.window = 1e300;
    INVALID(bromide_estimate_tensors(&in, &tensors, &shape), "window");
    EACH_NULL(bromide_smooth(P(&in), 1, P(&out), NULL, NULL, NULL));
    INVALID(bromide_smooth(&in, -1, &out, NULL, NULL, NULL), "sigma");
    solving.tensors = &floats;
    REFUSED(bromide_smooth(&in, 1, &out, &solving, NULL, NULL), BROMIDE_SHAPE_MISMATCH, "tensor");
    EACH_NULL(bromide_smooth_along(P(&in), BROMIDE_AXIS_X, 2, NULL, P(&out)));
    INVALID(bromide_smooth_along(&in, BROMIDE_AXIS_X, 2, &in, &out), "scale");
}

void test_arguments(void) {
    source = scene();
    in = rgb(&source);
    out = rgb(&result);
    small = bromide_pixels_of(&source, 4, 4, BROMIDE_UINT8, BROMIDE_RGB);
    floats = bromide_pixels_of(planes[0], WIDTH, HEIGHT, BROMIDE_FLOAT32, BROMIDE_GREY);
    floats_out = bromide_pixels_of(planes[1], WIDTH, HEIGHT, BROMIDE_FLOAT32, BROMIDE_GREY);
    versions_and_messages();
    devices();
    descriptions();
    older_and_newer_structs();
    grading_in_one_call();
    grading_in_steps();
    histograms_and_curves();
    primitives();

    bromide_device_free(NULL);
    bromide_buffer_free(NULL);
    bromide_grader_free(NULL);
    bromide_reference_free(NULL);
    bromide_measurement_free(NULL);
    bromide_look_free(NULL);
    bromide_sequence_free(NULL);
    bromide_histogram_free(NULL);
    bromide_curves_free(NULL);
}
