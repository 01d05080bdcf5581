#include <math.h>

#include "check.h"

static Picture source;

/// Each layout's name says where its channels are.
static void layouts(void) {
    static const struct {
        bromide_layout layout;
        const char* order;
    } all[] = {{BROMIDE_GREY, "Y"},    {BROMIDE_GREY_ALPHA, "YA"},    {BROMIDE_ALPHA_GREY, "AY"},
               {BROMIDE_RGB, "RGB"},   {BROMIDE_BGR, "BGR"},          {BROMIDE_RGBA, "RGBA"},
               {BROMIDE_BGRA, "BGRA"}, {BROMIDE_ARGB, "ARGB"},        {BROMIDE_ABGR, "ABGR"},
               {BROMIDE_BANDS, "RGB"}, {BROMIDE_BANDS_ALPHA, "RGBA"}, {BROMIDE_ALPHA_BANDS, "ARGB"}};
    static const char* const names = "RGBAY";
    const uint8_t values[] = {200, 100, 50, 128, 124};
    const bromide_pixels from = bromide_pixels_of_const(values, 1, 1, BROMIDE_UINT8, BROMIDE_RGBA);
    for (size_t i = 0; i < sizeof all / sizeof *all; ++i) {
        uint8_t result[5] = {0};
        bromide_pixels to = bromide_pixels_of(result, 1, 1, BROMIDE_UINT8, all[i].layout);
        to.bands = all[i].layout >= BROMIDE_BANDS ? 3 : 0;
        OK(bromide_convert(&from, &to));
        const size_t channels = strlen(all[i].order);
        for (size_t c = 0; c < channels; ++c) {
            CHECK(result[c] == values[strchr(names, all[i].order[c]) - names]);
        }
        CHECK(result[channels] == 0);
    }
}

static void types_alpha_and_encoding(void) {
    const float values[] = {1, 0.5F, 0, 0.5F};
    bromide_pixels from = bromide_pixels_of_const(values, 1, 1, BROMIDE_FLOAT32, BROMIDE_RGBA);
    uint16_t words[4];
    bromide_pixels to = bromide_pixels_of(words, 1, 1, BROMIDE_UINT16, BROMIDE_RGBA);
    OK(bromide_convert(&from, &to));
    CHECK(words[0] == 65535 && words[2] == 0);
    to.type = BROMIDE_INT16;
    OK(bromide_convert(&from, &to));
    CHECK(words[0] == 32767);
    to.type = BROMIDE_FLOAT16;
    OK(bromide_convert(&from, &to));
    CHECK(words[0] == 0x3C00 && words[1] == 0x3800);

    float floats[4];
    to = bromide_pixels_of(floats, 1, 1, BROMIDE_FLOAT32, BROMIDE_RGBA);
    to.alpha = BROMIDE_ALPHA_PREMULTIPLIED;
    OK(bromide_convert(&from, &to));
    CHECK(floats[0] == 0.5F && floats[1] == 0.25F && floats[3] == 0.5F);

    from.alpha = BROMIDE_ALPHA_PADDING;
    to.encoding = BROMIDE_ENCODING_LINEAR;
    OK(bromide_convert(&from, &to));
    CHECK(fabs(floats[1] - pow((0.5 + 0.055) / 1.055, 2.4)) < 1e-4 && floats[3] == 1);
}

static void strides(void) {
    const bromide_pixels from = rgb(&source);
    static uint8_t planes[3][HEIGHT][WIDTH], upside_down[HEIGHT][WIDTH + 5][3], sparse[HEIGHT][WIDTH][7];

    bromide_pixels to = bromide_pixels_of(planes, WIDTH, HEIGHT, BROMIDE_UINT8, BROMIDE_RGB);
    to.channel_stride = sizeof planes[0];
    OK(bromide_convert(&from, &to));

    to = bromide_pixels_of(upside_down, WIDTH, HEIGHT, BROMIDE_UINT8, BROMIDE_RGB);
    to.offset = (HEIGHT - 1) * sizeof upside_down[0];
    to.row_stride = -(ptrdiff_t)sizeof upside_down[0];
    OK(bromide_convert(&from, &to));

    bromide_pixels spaced = bromide_pixels_of(sparse, WIDTH, HEIGHT, BROMIDE_UINT8, BROMIDE_RGB);
    spaced.pixel_stride = 7;
    OK(bromide_convert(&from, &spaced));

    for (int y = 0; y < HEIGHT; ++y) {
        for (int x = 0; x < WIDTH; ++x) {
            for (int c = 0; c < 3; ++c) {
                const int wanted = source.at[y][x][c];
                CHECK(planes[c][y][x] == wanted && upside_down[HEIGHT - 1 - y][x][c] == wanted &&
                      sparse[y][x][c] == wanted);
            }
        }
    }

    const bromide_box box = {5, 7, 2, 3};
    uint8_t part[3][2][3];
    const bromide_pixels small = bromide_pixels_of(part, 2, 3, BROMIDE_UINT8, BROMIDE_RGB);
    OK(bromide_pixels_crop(&to, &box));
    CHECK(to.data == upside_down[HEIGHT - 8][5] && to.offset == 0 && to.width == 2 && to.height == 3);
    OK(bromide_convert(&to, &small));
    CHECK(memcmp(part[2], source.at[9][5], sizeof part[2]) == 0);
}

static void buffers(void) {
    bromide_pixels sums = bromide_pixels_of(NULL, 3, 2, BROMIDE_INT64, BROMIDE_GREY);
    bromide_buffer* buffer;
    OK(bromide_buffer_new(&sums, &buffer));
    CHECK(sums.row_stride == 24 && ((int64_t*)sums.data)[5] == 0);
    const int64_t values[] = {1, 2, 3, 4, 5, INT64_MIN};
    const bromide_pixels from = bromide_pixels_of_const(values, 3, 2, BROMIDE_INT64, BROMIDE_GREY);
    OK(bromide_convert(&from, &sums));
    CHECK(memcmp(sums.data, values, sizeof values) == 0);
    bromide_buffer_free(buffer);

    bromide_pixels empty = bromide_pixels_of(NULL, 0, 4, BROMIDE_UINT8, BROMIDE_RGB);
    OK(bromide_buffer_new(&empty, &buffer));
    OK(bromide_convert(&empty, &empty));
    bromide_buffer_free(buffer);
}

static void devices_and_threads(void) {
    bromide_device* host;
    bromide_device_info info = bromide_empty_device_info();
    OK(bromide_device_open("host", &host));
    OK(bromide_device_get_info(host, &info));
    CHECK(info.backend == BROMIDE_BACKEND_HOST && !info.is_gpu && strcmp(info.id, "host") == 0 &&
          info.name[0]);

    Picture copy = {0};
    bromide_pixels from = rgb(&source);
    const bromide_pixels to = rgb(&copy);
    from.device = host;
    OK(bromide_convert(&from, &to));
    CHECK(distance(&source, &copy) == 0);
    bromide_device_free(host);

    // A backend either has a device or is named in a warning.
    int count, has_cuda = 0;
    OK(bromide_count_devices(&count));
    const int lacks_cuda = strstr(bromide_last_warnings(), "cuda: ") != NULL;
    for (int i = 0; i < count; ++i) {
        OK(bromide_describe_device(i, &info));
        CHECK((i == 0) == (info.backend == BROMIDE_BACKEND_HOST));
        CHECK((info.backend == BROMIDE_BACKEND_OPENCL) == (strncmp(info.id, "opencl:", 7) == 0));
        has_cuda |= info.backend == BROMIDE_BACKEND_CUDA;
    }
    CHECK(has_cuda != lacks_cuda);

    int usual, threads;
    OK(bromide_get_host_threads(&usual));
    OK(bromide_set_host_threads(usual + 1));
    OK(bromide_get_host_threads(&threads));
    CHECK(threads == usual + 1);
    OK(bromide_set_host_threads(0));
    OK(bromide_get_host_threads(&threads));
    CHECK(threads == usual);
}

void test_pixels(void) {
    source = scene();
    layouts();
    types_alpha_and_encoding();
    strides();
    buffers();
    devices_and_threads();
}
