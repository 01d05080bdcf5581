// Grades pixels that a C program has in memory: in one call, and then as a clip that flickers.

#include <bromide/bromide_c.h>
#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 200, FRAMES = 8 };

/// Both pictures are 8-bit RGBA. Returns whether it succeeded.
static int match(uint8_t* photo, const uint8_t* wanted, int width, int height) {
    bromide_pixels source = bromide_pixels_of(photo, width, height, BROMIDE_UINT8, BROMIDE_RGBA);
    bromide_pixels reference = bromide_pixels_of_const(wanted, width, height, BROMIDE_UINT8, BROMIDE_RGBA);
    bromide_grade_options options = bromide_default_grade_options();
    options.method = BROMIDE_METHOD_AUTO;
    if (bromide_grade(&source, &reference, &source, &options, NULL, NULL) != BROMIDE_OK) {
        fprintf(stderr, "%s\n", bromide_last_error());
        return 0;
    }
    fputs(bromide_last_warnings(), stderr);
    return 1;
}

static bromide_status deflicker(const bromide_pixels* frames, int count) {
    bromide_grader* grader = NULL;
    bromide_sequence* sequence = NULL;
    bromide_status status = bromide_grader_new(NULL, NULL, &grader);
    if (status == BROMIDE_OK) {
        status = bromide_sequence_new(grader, BROMIDE_SEQUENCE_DEFLICKER, NULL, 3, &sequence);
    }
    for (int added = 0; status == BROMIDE_OK && added <= count; ++added) {
        status = added < count ? bromide_sequence_add(sequence, &frames[added], NULL, NULL)
                               : bromide_sequence_finish(sequence);
        for (int next; status == BROMIDE_OK && (next = bromide_sequence_next_ready(sequence)) >= 0;) {
            status = bromide_sequence_apply_next(sequence, &frames[next], &frames[next], NULL, NULL);
        }
    }
    bromide_sequence_free(sequence);
    bromide_grader_free(grader);
    return status;
}

/// A chequered slope, with some more or less red.
static void draw(uint8_t* rgba, int red) {
    for (int i = 0; i < WIDTH * HEIGHT; ++i, rgba += 4) {
        const int x = i % WIDTH, y = i / WIDTH, level = 50 + x / 4 + (x / 20 + y / 20) % 2 * 40;
        rgba[0] = (uint8_t)(level + red);
        rgba[1] = (uint8_t)level;
        rgba[2] = (uint8_t)(level + y / 8);
        rgba[3] = 255;
    }
}

static double mean_red(const uint8_t* rgba) {
    double sum = 0;
    for (int i = 0; i < WIDTH * HEIGHT; ++i) {
        sum += rgba[4 * i];
    }
    return sum / (WIDTH * HEIGHT);
}

static int differ_in_red(const char* what, const uint8_t* a, const uint8_t* b) {
    const double difference = mean_red(a) - mean_red(b);
    printf("%s differ by %.1f levels of red\n", what, difference);
    return difference < -3 || difference > 3;
}

int main(void) {
    static uint8_t photo[WIDTH * HEIGHT * 4], wanted[sizeof photo], clip[FRAMES][sizeof photo];
    draw(photo, -20);
    draw(wanted, 30);
    if (!match(photo, wanted, WIDTH, HEIGHT) || differ_in_red("The photos", photo, wanted)) {
        return 1;
    }

    bromide_pixels frames[FRAMES];
    for (int i = 0; i < FRAMES; ++i) {
        draw(clip[i], i % 2 * 8);
        frames[i] = bromide_pixels_of(clip[i], WIDTH, HEIGHT, BROMIDE_UINT8, BROMIDE_RGBA);
    }
    if (deflicker(frames, FRAMES) != BROMIDE_OK) {
        fprintf(stderr, "%s\n", bromide_last_error());
        return 1;
    }
    return differ_in_red("Two frames", clip[3], clip[4]);
}
