#include <math.h>

#include "check.h"

typedef float Plane[HEIGHT][WIDTH];

static Picture source;
static Plane plane;  // The source's green, where white is 1.

static bromide_pixels grey(void* data, bromide_sample_type type) {
    return bromide_pixels_of(data, WIDTH, HEIGHT, type, BROMIDE_GREY);
}

static int is_inside(int x, int y) {
    return x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT;
}

static double window_mean(Plane values, int x, int y, int radius) {
    double sum = 0, count = 0;
    for (int j = y - radius; j <= y + radius; ++j) {
        for (int i = x - radius; i <= x + radius; ++i) {
            sum += is_inside(i, j) ? values[j][i] : 0;
            count += is_inside(i, j);
        }
    }
    return sum / count;
}

static void histograms(void) {
    static uint8_t mask[HEIGHT][WIDTH];
    uint64_t wanted[3][256] = {{0}}, quarters[4] = {0};
    EACH_PIXEL {
        mask[y][x] = x % 3 == 0;
        for (int c = 0; c < 3; ++c) {
            wanted[2 - c][source.at[y][x][c]] += 1 + mask[y][x];
        }
        ++quarters[(int)(plane[y][x] * 4)];
    }
    bromide_pixels pixels = rgb(&source);
    pixels.layout = BROMIDE_BGR;
    const bromide_pixels chosen = grey(mask, BROMIDE_UINT8), floats = grey(plane, BROMIDE_FLOAT32);
    bromide_histogram *all, *some;
    const uint64_t* counts;
    int channels, bins;
    OK(bromide_histogram_new(&pixels, NULL, 0, NULL, &all));
    OK(bromide_histogram_new(&pixels, &chosen, 0, NULL, &some));
    OK(bromide_histogram_add(all, some));
    OK(bromide_histogram_get_size(all, &channels, &bins));
    CHECK(channels == 3 && bins == 256);
    for (int c = 0; c < 3; ++c) {
        OK(bromide_histogram_get_counts(all, c, &counts));
        CHECK(memcmp(counts, wanted[c], sizeof wanted[c]) == 0);
    }
    bromide_histogram_free(all);
    bromide_histogram_free(some);

    const float unit[] = {0, 1};
    float range[2];
    OK(bromide_histogram_new(&floats, NULL, 4, unit, &all));
    OK(bromide_histogram_get_counts(all, 0, &counts));
    OK(bromide_histogram_get_range(all, 0, range));
    CHECK(memcmp(counts, quarters, sizeof quarters) == 0 && range[0] == 0 && range[1] == 1);
    bromide_histogram_free(all);
}

static void curves(void) {
    Picture edited = edited_scene(), result = {0};
    const bromide_pixels pixels = rgb(&source), reference = rgb(&edited), out = rgb(&result);
    bromide_histogram *present, *wanted;
    bromide_curves* made;
    OK(bromide_histogram_new(&pixels, NULL, 0, NULL, &present));
    OK(bromide_histogram_new(&reference, NULL, 0, NULL, &wanted));
    OK(bromide_curves_match(present, wanted, &made));
    bromide_histogram_free(present);
    bromide_histogram_free(wanted);
    OK(bromide_curves_apply(made, &pixels, &out));
    CHECK(distance(&result, &edited) == 0);
    bromide_curves_free(made);

    const float lines[] = {20, 220, 30, 230, 40, 240};
    double level;
    memset(&result, 0, sizeof result);
    OK(bromide_curves_new(lines, 2, 3, 40, 140, &made));
    OK(bromide_curves_apply(made, &pixels, &out));
    CHECK(distance(&result, &edited) == 0);
    OK(bromide_curves_evaluate(made, 1, 50.25, &level));
    CHECK(fabs(level - 50.5) < 1e-4);
    bromide_curves_free(made);
}

static void add_and_transpose(void) {
    static uint8_t turned[WIDTH][HEIGHT][3];
    Picture edited = edited_scene(), sum = {0};
    const bromide_pixels first = rgb(&source), second = rgb(&edited), out = rgb(&sum);
    const bromide_pixels tall = bromide_pixels_of(turned, HEIGHT, WIDTH, BROMIDE_UINT8, BROMIDE_RGB);
    OK(bromide_add(&first, &second, &out));
    OK(bromide_transpose(&first, &tall));
    EACH_PIXEL {
        for (int c = 0; c < 3; ++c) {
            CHECK(sum.at[y][x][c] == fmin(source.at[y][x][c] + edited.at[y][x][c], 255));
            CHECK(turned[x][y][c] == source.at[y][x][c]);
        }
    }
}

static void scans_and_tables(void) {
    static int32_t numbers[HEIGHT][WIDTH], across[HEIGHT][WIDTH], down[HEIGHT][WIDTH];
    static int64_t table[HEIGHT + 1][WIDTH + 1];
    static uint64_t squares[HEIGHT + 1][WIDTH + 1][3];
    static double float_table[HEIGHT + 1][WIDTH + 1];
    EACH_PIXEL {
        numbers[y][x] = source.at[y][x][0] - 100;
    }
    const bromide_pixels pixels = grey(numbers, BROMIDE_INT32), colours = rgb(&source),
                         floats = grey(plane, BROMIDE_FLOAT32);
    bromide_pixels out = grey(across, BROMIDE_INT32);
    OK(bromide_scan(&pixels, BROMIDE_AXIS_X, 0, &out));
    out.data = down;
    OK(bromide_scan(&pixels, BROMIDE_AXIS_Y, 1, &out));
    out = bromide_pixels_of(table, WIDTH + 1, HEIGHT + 1, BROMIDE_INT64, BROMIDE_GREY);
    OK(bromide_summed_area_table(&pixels, 0, &out));
    out = bromide_pixels_of(squares, WIDTH + 1, HEIGHT + 1, BROMIDE_UINT64, BROMIDE_RGB);
    OK(bromide_summed_area_table(&colours, 1, &out));
    out = bromide_pixels_of(float_table, WIDTH + 1, HEIGHT + 1, BROMIDE_FLOAT64, BROMIDE_GREY);
    OK(bromide_summed_area_table(&floats, 0, &out));

    double total = 0;
    EACH_PIXEL {
        const uint64_t blue = source.at[y][x][2];
        CHECK(across[y][x] == (x > 0 ? across[y][x - 1] : 0) + numbers[y][x]);
        CHECK(down[y][x] == (y > 0 ? down[y - 1][x] + numbers[y - 1][x] : 0));
        CHECK(table[y + 1][x + 1] == table[y][x + 1] + across[y][x] && table[0][x] == 0);
        CHECK(squares[y + 1][x + 1][2] + squares[y][x][2] - squares[y][x + 1][2] - squares[y + 1][x][2] ==
              blue * blue);
        total += plane[y][x];
    }
    CHECK(fabs(float_table[HEIGHT][WIDTH] - total) < 1e-6);
}

static void window_filters(void) {
    static Plane squares, radii, blurred, varied, mean, variance, gain, offset, guided;
    const double epsilon = 0.01;
    EACH_PIXEL {
        squares[y][x] = plane[y][x] * plane[y][x];
        radii[y][x] = (float)(x % 4);
    }
    const bromide_pixels pixels = grey(plane, BROMIDE_FLOAT32), second = grey(variance, BROMIDE_FLOAT32),
                         map = grey(radii, BROMIDE_FLOAT32);
    bromide_pixels out = grey(blurred, BROMIDE_FLOAT32);
    OK(bromide_box_blur(&pixels, 2, &out));
    out.data = varied;
    OK(bromide_variable_blur(&pixels, &map, &out));
    out.data = mean;
    OK(bromide_local_statistics(&pixels, 2, &out, &second));
    out.data = guided;
    OK(bromide_guided_filter(&pixels, &pixels, 2, (float)epsilon, &out));

    EACH_PIXEL {
        const double average = window_mean(plane, x, y, 2),
                     spread = window_mean(squares, x, y, 2) - average * average;
        CHECK(fabs(blurred[y][x] - average) < 1e-5 && fabs(mean[y][x] - average) < 1e-5);
        CHECK(fabs(variance[y][x] - spread) < 1e-5);
        CHECK(fabs(varied[y][x] - window_mean(plane, x, y, x % 4)) < 1e-5);
        gain[y][x] = (float)(spread / (spread + epsilon));
        offset[y][x] = (float)(average * (1 - gain[y][x]));
    }
    EACH_PIXEL {
        CHECK(fabs(guided[y][x] - (window_mean(gain, x, y, 2) * plane[y][x] + window_mean(offset, x, y, 2))) <
              1e-4);
    }
}

static void blur_heeds_alpha(void) {
    const uint8_t pair[] = {200, 255, 0, 0};
    uint8_t result[4];
    bromide_pixels pixels = bromide_pixels_of_const(pair, 2, 1, BROMIDE_UINT8, BROMIDE_GREY_ALPHA);
    const bromide_pixels out = bromide_pixels_of(result, 2, 1, BROMIDE_UINT8, BROMIDE_GREY_ALPHA);
    OK(bromide_box_blur(&pixels, 1, &out));
    CHECK(result[0] == 200 && result[1] == 128);
    pixels.alpha = BROMIDE_ALPHA_PREMULTIPLIED;
    OK(bromide_box_blur(&pixels, 1, &out));
    CHECK(result[0] == 100 && result[1] == 128);
}

static bromide_status note_share(double share, void* last) {
    CHECK(share >= *(double*)last && share <= 1);
    *(double*)last = share;
    return BROMIDE_OK;
}

static bromide_status cancel(double share, void* user) {
    (void)user;
    return share > 0.3 ? BROMIDE_CANCELLED : BROMIDE_OK;
}

/// The results must solve the equations of docs/smoothing.md.
static void smoothing(void) {
    static Plane result, scale;
    static float tensors[HEIGHT][WIDTH][3];
    static double a[HEIGHT + 1][WIDTH + 1], b[HEIGHT + 1][WIDTH + 1];
    const bromide_pixels pixels = grey(plane, BROMIDE_FLOAT32), out = grey(result, BROMIDE_FLOAT32),
                         halves = grey(scale, BROMIDE_FLOAT32);
    const bromide_pixels field = bromide_pixels_of(tensors, WIDTH, HEIGHT, BROMIDE_FLOAT32, BROMIDE_RGB);
    EACH_PIXEL {
        scale[y][x] = 0.5F;
    }
    const double sigma = 4, weight = sigma * sigma / 2 * 0.5;

    OK(bromide_smooth_along(&pixels, BROMIDE_AXIS_Y, sigma, &halves, &out));
    EACH_PIXEL {
        const double v = result[y][x], above = y > 0 ? result[y - 1][x] : v,
                     below = y + 1 < HEIGHT ? result[y + 1][x] : v;
        CHECK(fabs(v + weight * (2 * v - above - below) - plane[y][x]) < 1e-4);
    }

    // With a power of 0, the tensors' eigenvalues are `along` and `across` everywhere.
    bromide_tensor_options constant = bromide_default_tensor_options();
    constant.power = 0;
    constant.across = 0.25;
    constant.along = 2;
    OK(bromide_estimate_tensors(&pixels, &field, &constant));
    const float* d = tensors[20][30];
    CHECK(fabs(d[0] + d[2] - 2.25) < 1e-4 && fabs(d[0] * d[2] - d[1] * d[1] - 0.5) < 1e-4);

    bromide_smooth_options options = bromide_default_smooth_options();
    options.tensors = &field;
    options.scale = &halves;
    options.tolerance = 1e-7;
    double share = 0;
    OK(bromide_estimate_tensors(&pixels, &field, NULL));
    OK(bromide_smooth(&pixels, sigma, &out, &options, note_share, &share));
    CHECK(share == 1 && bromide_last_warnings()[0] == '\0');
    EACH_PIXEL {
        if (x > 0 && y > 0) {
            const double falling = result[y][x] - result[y - 1][x - 1],
                         rising = result[y - 1][x] - result[y][x - 1];
            const double g1 = (falling + rising) / 2, g2 = (falling - rising) / 2;
            d = tensors[y][x];
            const double f1 = weight * (d[0] * g1 + d[1] * g2), f2 = weight * (d[1] * g1 + d[2] * g2);
            a[y][x] = (f1 + f2) / 2;
            b[y][x] = (f1 - f2) / 2;
        }
    }
    EACH_PIXEL {
        CHECK(fabs(result[y][x] + a[y][x] - a[y + 1][x + 1] + b[y + 1][x] - b[y][x + 1] - plane[y][x]) <
              1e-4);
    }

    const float before = result[9][9];
    REFUSED(bromide_smooth(&pixels, 9, &out, NULL, cancel, NULL), BROMIDE_CANCELLED, "cancelled");
    CHECK(result[9][9] == before);
    options.max_iterations = 2;
    OK(bromide_smooth(&pixels, sigma, &out, &options, NULL, NULL));
    CHECK(strstr(bromide_last_warnings(), "stopped at 2 iterations") != NULL);
}

void test_primitives(void) {
    source = scene();
    EACH_PIXEL {
        plane[y][x] = (float)source.at[y][x][1] / 255;
    }
    histograms();
    curves();
    add_and_transpose();
    scans_and_tables();
    window_filters();
    blur_heeds_alpha();
    smoothing();
}
