#include <math.h>
#include <stdlib.h>

#include "check.h"

bromide_pixels rgb(const Picture* picture) {
    return bromide_pixels_of_const(picture, WIDTH, HEIGHT, BROMIDE_UINT8, BROMIDE_RGB);
}

Picture scene(void) {
    Picture picture;
    uint32_t random = 1;
    for (int y = 0; y < HEIGHT; ++y) {
        for (int x = 0; x < WIDTH; ++x) {
            const int square = (x / 11 + y / 7) % 3 * 15;
            for (int c = 0; c < 3; ++c) {
                random = random * 1664525U + 1013904223U;
                const int hill = (int)(30 + 30 * sin(x * 0.05 * (c + 1) + y * 0.09 * (3 - c)));
                picture.at[y][x][c] = (uint8_t)(40 + square + hill + (int)(random >> 16) % 10);
            }
        }
    }
    return picture;
}

Picture edited_scene(void) {
    Picture picture = scene();
    uint8_t* samples = (uint8_t*)&picture;
    for (int i = 0; i < PIXELS * 3; ++i) {
        samples[i] = (uint8_t)(2 * samples[i] - 60 + 10 * (i % 3));
    }
    return picture;
}

int distance(const Picture* a, const Picture* b) {
    int most = 0;
    for (int i = 0; i < PIXELS * 3; ++i) {
        const int difference = abs(((const uint8_t*)a)[i] - ((const uint8_t*)b)[i]);
        most = difference > most ? difference : most;
    }
    return most;
}

static bromide_pixels part_of(const void* whole, const bromide_box* box) {
    bromide_pixels part = *(const bromide_pixels*)whole;
    OK(bromide_pixels_crop(&part, box));
    return part;
}

bromide_status read_tile(const bromide_box* box, const bromide_pixels* tile, void* user) {
    const bromide_pixels part = part_of(user, box);
    return bromide_convert(&part, tile);
}

bromide_status write_tile(const bromide_box* box, const bromide_pixels* tile, void* user) {
    const bromide_pixels part = part_of(user, box);
    return bromide_convert(tile, &part);
}
