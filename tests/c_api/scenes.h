#pragma once

#include <bromide/bromide_c.h>

// The pictures that the C tests grade.

enum { WIDTH = 96, HEIGHT = 64, PIXELS = WIDTH * HEIGHT };

/// A loop over x and y.
#define EACH_PIXEL for (int x = 0, y = 0; y < HEIGHT; x = (x + 1) % WIDTH, y += x == 0)

/// Interleaved RGB.
typedef struct Picture {  // NOLINT(modernize-use-using)
    uint8_t at[HEIGHT][WIDTH][3];
} Picture;

bromide_pixels rgb(const Picture* picture);

/// Hills, edges and grain, with levels from 40 to 139.
Picture scene(void);

/// The scene with another contrast and tint. It keeps all levels apart, so matching histograms repeats it
/// exactly.
Picture edited_scene(void);

/// The largest difference between two samples at the same place.
int distance(const Picture* a, const Picture* b);

/// Tile callbacks whose `user` is the bromide_pixels of the whole picture.
bromide_status read_tile(const bromide_box* box, const bromide_pixels* tile, void* user);
bromide_status write_tile(const bromide_box* box, const bromide_pixels* tile, void* user);
