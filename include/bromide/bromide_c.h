#ifndef BROMIDE_C_H
#define BROMIDE_C_H

// Bromide for C99 and later, and for any language that can call C. Link libbromide_c. docs/c.md is the guide.
//
// - A function that can fail returns a bromide_status, and bromide_last_error() then says why.
// - A pointer may be NULL only where a comment says so. No pointer is kept after the call returns.
// - A handle comes back through the last argument, which is set to NULL on failure. Give it to its `_free`
//   function, which also takes NULL. Handles may be freed in any order.
// - Any number of threads may share a handle, except while one passes it to a function as non-const.
// - A struct that starts with `struct_size` may grow. Get it from its inline function below, and then set
//   fields. Fields that an older program lacks take their defaults, and fields that an older library lacks
//   must be zero.

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32) && defined(BROMIDE_BUILDING_C_API)
#define BROMIDE_API __declspec(dllexport)
#elif defined(_WIN32)
#define BROMIDE_API __declspec(dllimport)
#elif defined(__GNUC__)
#define BROMIDE_API __attribute__((visibility("default")))
#else
#define BROMIDE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

// ---- Versions, errors and progress ----

/// It goes up by one with each release that adds to this header.
#define BROMIDE_API_LEVEL 1

/// The level of the library that is running.
BROMIDE_API int bromide_api_level(void);

/// Its release, such as "0.1.0".
BROMIDE_API const char* bromide_version(void);

/// Later releases may add codes.
typedef int bromide_status;
enum {
    BROMIDE_OK = 0,
    BROMIDE_CANCELLED = 1,  ///< A callback asked to stop.
    BROMIDE_INVALID_ARGUMENT = 2,
    BROMIDE_SHAPE_MISMATCH = 3,   ///< Sizes or channels that must agree do not.
    BROMIDE_DEVICE_MISMATCH = 4,  ///< Pixels that must be on one device are not.
    BROMIDE_OVERLAP = 5,          ///< An output shares memory with an input, and may not.
    BROMIDE_TOO_LARGE = 6,        ///< Beyond one of Bromide's size limits.
    BROMIDE_UNAVAILABLE = 7,      ///< This machine or this library lacks a driver, a device or a feature.
    BROMIDE_OUT_OF_MEMORY = 8,    ///< On the host or on a device.
    BROMIDE_DEVICE_FAILURE = 9,   ///< A driver call or a kernel failed.
    BROMIDE_FILE_ACCESS = 10,     ///< A file cannot be opened, read or written.
    BROMIDE_FILE_FORMAT = 11,     ///< A file is empty, damaged or of another type.
    BROMIDE_UNEXPECTED = 12       ///< A fault in Bromide, or an exception from a callback.
};

/// Why this thread's last failed call failed: one line of UTF-8, with no newline. Never NULL.
BROMIDE_API const char* bromide_last_error(void);

/// What went less than perfectly in this thread's last call that returned a status: lines of UTF-8 that each
/// end in a newline, or "". The next such call replaces them.
BROMIDE_API const char* bromide_last_warnings(void);

/// Long work calls this now and then, on the calling thread, with the share that is done: 0 to 1. A
/// `progress` argument may always be NULL, and its `user` is only passed on.
///
/// Every callback returns BROMIDE_OK to go on. Any other status, such as BROMIDE_CANCELLED, stops the work,
/// which returns that status and may leave its output partly written.
typedef bromide_status (*bromide_progress_fn)(double share, void* user);

// ---- Devices and threads ----

/// A place where pixels live and work runs. Wherever one is asked for, NULL means the host. Work on a GPU is
/// queued in order, and may still be running when a call returns.
typedef struct bromide_device bromide_device;

/// Opens "host", "cuda", "opencl" or "auto"; "cuda:1" and "opencl:1" choose by index. "auto" takes a real
/// GPU, else the host.
BROMIDE_API bromide_status bromide_device_open(const char* name, bromide_device** device);

struct CUstream_st;
struct _cl_command_queue;  // NOLINT(bugprone-reserved-identifier)

/// A device like `cuda` whose work is all queued on your cudaStream_t or CUstream, which belongs to that
/// GPU's primary context. NULL is the default stream. The stream must outlive the device, and all handles
/// that were used with it.
BROMIDE_API bromide_status bromide_device_adopt_cuda_stream(const bromide_device* cuda,
                                                            struct CUstream_st* stream,
                                                            bromide_device** device);

/// A device whose work is all queued on your in-order cl_command_queue, which it retains. Kernels are
/// compiled once for each such device, so keep it.
BROMIDE_API bromide_status bromide_device_adopt_opencl_queue(struct _cl_command_queue* queue,
                                                             bromide_device** device);

/// Pixels that name the device must not be used afterwards.
BROMIDE_API void bromide_device_free(bromide_device* device);

/// Waits for all queued work, and fails if any of it failed.
BROMIDE_API bromide_status bromide_device_sync(const bromide_device* device);

/// Compiles all GPU kernels now, which else happens at each one's first use. It may run on another thread.
BROMIDE_API bromide_status bromide_device_warm_up(const bromide_device* device);

/// Bounds the cache of freed GPU memory. The default is an eighth of the device's memory, and at most 4 GiB.
BROMIDE_API bromide_status bromide_device_set_cache_limit(const bromide_device* device, size_t bytes);

/// Hands that cache back to the driver.
BROMIDE_API bromide_status bromide_device_release_cached_memory(const bromide_device* device);

typedef int bromide_backend;
enum { BROMIDE_BACKEND_HOST = 0, BROMIDE_BACKEND_CUDA = 1, BROMIDE_BACKEND_OPENCL = 2 };

typedef struct bromide_device_info {
    size_t struct_size;
    bromide_backend backend;
    int is_gpu;
    uint64_t memory_bytes;
    char id[32];  ///< What bromide_device_open takes: "host", "cuda:0", "opencl:1".
    char name[256];
} bromide_device_info;

static inline bromide_device_info bromide_empty_device_info(void) {
    bromide_device_info info;
    memset(&info, 0, sizeof info);
    info.struct_size = sizeof info;
    return info;
}

BROMIDE_API bromide_status bromide_device_get_info(const bromide_device* device, bromide_device_info* info);

/// Lists this machine's devices without opening them. The first is the host. The warnings say why a backend
/// has none.
BROMIDE_API bromide_status bromide_count_devices(int* count);
BROMIDE_API bromide_status bromide_describe_device(int index, bromide_device_info* info);

/// The threads that work on the host uses: by default, one for each CPU that the process may run on. Setting
/// 0 restores that, and 1 keeps all work on the calling thread. No work may be running while it is set.
BROMIDE_API bromide_status bromide_get_host_threads(int* count);
BROMIDE_API bromide_status bromide_set_host_threads(int count);

// ---- Pixels ----

typedef int bromide_sample_type;
enum {
    BROMIDE_UINT8 = 1,    ///< White is 255.
    BROMIDE_UINT16 = 2,   ///< White is 65535.
    BROMIDE_INT16 = 3,    ///< White is 32767.
    BROMIDE_FLOAT16 = 4,  ///< White is 1.
    BROMIDE_FLOAT32 = 5,  ///< White is 1.

    // These are for sums, and only the primitives take them.
    BROMIDE_UINT32 = 6,
    BROMIDE_INT32 = 7,
    BROMIDE_UINT64 = 8,
    BROMIDE_INT64 = 9,
    BROMIDE_FLOAT64 = 10
};

/// A pixel's channels, in the order in which they lie in memory.
typedef int bromide_layout;
enum {
    BROMIDE_GREY = 1,
    BROMIDE_GREY_ALPHA = 2,
    BROMIDE_RGB = 3,
    BROMIDE_RGBA = 4,
    BROMIDE_BGR = 5,
    BROMIDE_BGRA = 6,
    BROMIDE_ARGB = 7,
    BROMIDE_ABGR = 8,
    BROMIDE_ALPHA_GREY = 9,
    BROMIDE_BANDS = 10,  ///< `bands` channels, each matched alone. One counts as grey, and three as RGB.
    BROMIDE_BANDS_ALPHA = 11,
    BROMIDE_ALPHA_BANDS = 12
};

/// What the alpha channel holds, if the layout has one.
typedef int bromide_alpha;
enum {
    BROMIDE_ALPHA_STRAIGHT = 0,
    BROMIDE_ALPHA_PREMULTIPLIED = 1,  ///< The stored colours have been multiplied by it.
    BROMIDE_ALPHA_PADDING = 2         ///< It means nothing, as in RGBX.
};

typedef int bromide_encoding;
enum {
    BROMIDE_ENCODING_SRGB = 0,   ///< Or any like it, in which equal steps look about equal.
    BROMIDE_ENCODING_LINEAR = 1  ///< Proportional to light.
};

/// Describes pixels, and does not own them. Every field after `layout` may be left at zero.
typedef struct bromide_pixels {
    size_t struct_size;

    /// The first channel of the top left pixel: a host address, or on a CUDA device a device address. On an
    /// OpenCL device it is the cl_mem itself.
    void* data;
    int width;
    int height;
    bromide_sample_type type;
    bromide_layout layout;
    bromide_alpha alpha;
    bromide_encoding encoding;

    /// The bytes from a sample to the same one of the next row, pixel and channel. They may be negative, as
    /// `row_stride` is for a bottom-up picture. Zero means that there is no gap. For planar pixels, set only
    /// `channel_stride`, and `row_stride` if rows have gaps.
    ptrdiff_t row_stride;
    ptrdiff_t pixel_stride;
    ptrdiff_t channel_stride;

    const bromide_device* device;  ///< Where the memory is. NULL is the host.
    size_t offset;                 ///< The bytes from `data` to that first channel, as a cl_mem needs.
    size_t bands;                  ///< Only for the layouts with bands. Alpha is not one of them.
} bromide_pixels;

/// Interleaved, sRGB-encoded pixels on the host, whose rows have no gaps.
static inline bromide_pixels bromide_pixels_of(void* data, int width, int height, bromide_sample_type type,
                                               bromide_layout layout) {
    bromide_pixels pixels;
    memset(&pixels, 0, sizeof pixels);
    pixels.struct_size = sizeof pixels;
    pixels.data = data;
    pixels.width = width;
    pixels.height = height;
    pixels.type = type;
    pixels.layout = layout;
    return pixels;
}

/// The same for pixels that are used only as an input.
static inline bromide_pixels bromide_pixels_of_const(const void* data, int width, int height,
                                                     bromide_sample_type type, bromide_layout layout) {
    // A cast would warn that it drops const.
    void* address;
    memcpy(&address, &data, sizeof address);  // NOLINT(bugprone-bitwise-pointer-cast)
    return bromide_pixels_of(address, width, height, type, layout);
}

typedef struct bromide_box {
    int x;
    int y;
    int width;
    int height;
} bromide_box;

/// Narrows the description to a box that lies inside it. No pixel moves.
BROMIDE_API bromide_status bromide_pixels_crop(bromide_pixels* pixels, const bromide_box* box);

/// Copies pixels of one size between any two layouts, types, encodings and devices. Integers are rounded and
/// clamped, colour becomes grey as its luma, and missing alpha is opaque. The types for sums are only copied.
/// Host memory is done with when this returns.
BROMIDE_API bromide_status bromide_convert(const bromide_pixels* from, const bromide_pixels* to);

/// Memory that Bromide allocates, for a program that uses a GPU and has no CUDA or OpenCL code of its own.
typedef struct bromide_buffer bromide_buffer;

/// Allocates interleaved zeros with the size, type, layout and device of `pixels`, and then sets the `data`,
/// `offset` and strides of `pixels` to them.
BROMIDE_API bromide_status bromide_buffer_new(bromide_pixels* pixels, bromide_buffer** buffer);
BROMIDE_API void bromide_buffer_free(bromide_buffer* buffer);

// ---- Grading in one call ----

typedef int bromide_method;
enum {
    BROMIDE_METHOD_HISTOGRAM = 0,     ///< Gives each channel the reference's distribution, exactly.
    BROMIDE_METHOD_LINEAR = 1,        ///< Matches the mean and the covariance.
    BROMIDE_METHOD_DISTRIBUTION = 2,  ///< Matches the joint distribution of all three channels.
    BROMIDE_METHOD_LIGHT = 3,         ///< For the same place or subject under other light.
    BROMIDE_METHOD_NATURAL = 4,       ///< For unlike scenes: the mood, with believable skin, black and white.
    BROMIDE_METHOD_LOCAL = 5,         ///< For the same picture after upscaling or inpainting.
    BROMIDE_METHOD_PAIR = 6,          ///< For one frame before and after an edit: learns the edit.
    BROMIDE_METHOD_AUTO = 7           ///< Whichever of LOCAL, LIGHT and NATURAL suits the two pictures.
};

/// Which part of a change is made. Tone is the luma, and colour is the rest.
typedef int bromide_part;
enum { BROMIDE_PART_ALL = 0, BROMIDE_PART_TONE = 1, BROMIDE_PART_COLOUR = 2 };

typedef struct bromide_grade_options {
    size_t struct_size;
    bromide_method method;
    float strength;  ///< 0 to 1: how much of the change to make.
    bromide_part only;
    float max_slope;  ///< The most that a step of one level may grow to: at least 1, or 0 for no limit.
    int keep_detail;  ///< Lets noise, JPEG blocks and fine texture keep their contrast.
    int dither;       ///< For integers: fills the gaps that a steep look leaves between levels with noise.
    uint32_t dither_seed;
    int must_be_global;  ///< Rules out LOCAL, for a look that is to be saved or given to other pictures.

    /// NULL, or a picture of the source's size in which white selects. If it has transparent parts, its alpha
    /// selects. The source is measured only there, but all of it changes unless `confine` is set.
    const bromide_pixels* mask;
    const bromide_pixels* reference_mask;  ///< The same, for a reference that is given no mask of its own.
    int confine;  ///< Changes only what `mask` covers. Its greys give a share of the change.
    int feather;  ///< With `confine`: softens the mask's edges over this many pixels.

    /// Pixels whose colours are all `nodata`, in their picture's own levels, are not measured or changed.
    int has_nodata;
    float nodata;
} bromide_grade_options;

/// HISTOGRAM at full strength, and nothing else set.
static inline bromide_grade_options bromide_default_grade_options(void) {
    bromide_grade_options options;
    memset(&options, 0, sizeof options);
    options.struct_size = sizeof options;
    options.strength = 1;
    return options;
}

/// Gives `source` the look of `reference`, which may have any size and format. `out` differs from the source
/// only in its memory and strides, and may be the source itself. `options` may be NULL.
BROMIDE_API bromide_status bromide_grade(const bromide_pixels* source, const bromide_pixels* reference,
                                         const bromide_pixels* out, const bromide_grade_options* options,
                                         bromide_progress_fn progress, void* user);

// ---- Grading in steps ----

typedef struct bromide_grader bromide_grader;            ///< Options and masks, made ready on one device.
typedef struct bromide_reference bromide_reference;      ///< The colours to match, of one picture or several.
typedef struct bromide_measurement bromide_measurement;  ///< The colours of a source.
typedef struct bromide_look bromide_look;                ///< A map from colour to colour.

/// For sources on `device`. It copies the masks. `options` may be NULL.
BROMIDE_API bromide_status bromide_grader_new(const bromide_grade_options* options,
                                              const bromide_device* device, bromide_grader** grader);
BROMIDE_API void bromide_grader_free(bromide_grader* grader);

/// Of no pictures yet. It takes the grader's method, nodata and reference mask, and serves any grader of that
/// method. Set `for_grey_sources` if the pictures to be graded are grey, to match them to its luma.
BROMIDE_API bromide_status bromide_reference_new(const bromide_grader* grader, int for_grey_sources,
                                                 bromide_reference** reference);
BROMIDE_API void bromide_reference_free(bromide_reference* reference);

/// Pools a picture with those before it, pixel for pixel. `mask` may be NULL.
BROMIDE_API bromide_status bromide_reference_add(bromide_reference* reference, const bromide_pixels* picture,
                                                 const bromide_pixels* mask, bromide_progress_fn progress,
                                                 void* user);

BROMIDE_API bromide_status bromide_grader_measure(const bromide_grader* grader, const bromide_pixels* source,
                                                  bromide_progress_fn progress, void* user,
                                                  bromide_measurement** measurement);
BROMIDE_API void bromide_measurement_free(bromide_measurement* measurement);

/// The look that takes the source's colours to the reference's, with the grader's `strength` and `only` in
/// it.
BROMIDE_API bromide_status bromide_grader_fit(const bromide_grader* grader, const bromide_measurement* source,
                                              const bromide_reference* reference, bromide_look** look);

/// Applies any look, with the grader's mask, nodata, dither and `keep_detail`. `out` is as in bromide_grade.
BROMIDE_API bromide_status bromide_grader_apply(const bromide_grader* grader, const bromide_look* look,
                                                const bromide_pixels* source, const bromide_pixels* out,
                                                bromide_progress_fn progress, void* user);

// ---- Looks ----

BROMIDE_API void bromide_look_free(bromide_look* look);

/// The method that AUTO chose, and a line that can follow "because", which lasts as long as the look. If
/// nothing was chosen, they are BROMIDE_METHOD_AUTO and "". `reason` may be NULL.
BROMIDE_API bromide_status bromide_look_get_choice(const bromide_look* look, bromide_method* method,
                                                   const char** reason);

/// The same look with another `strength` and `only` in place of its own.
BROMIDE_API bromide_status bromide_look_adjust(const bromide_look* look, float strength, bromide_part only,
                                               bromide_look** adjusted);

/// A 3-D lookup table over sRGB-encoded colours from 0 to 1. It has `size` nodes along each axis, 2 to 256,
/// with red changing fastest. `rgb` has 3 x size^3 floats. A look from LOCAL, or for bands, has no table.
BROMIDE_API bromide_status bromide_look_to_table(const bromide_look* look, int size, float* rgb);
BROMIDE_API bromide_status bromide_look_from_table(int size, const float* rgb, bromide_look** look);

/// Reads a .cube file, or its text. Paths are UTF-8 on Windows too. The three functions for .cube files are
/// BROMIDE_UNAVAILABLE in a library that was built without file formats.
BROMIDE_API bromide_status bromide_look_load_cube(const char* path, bromide_look** look);
BROMIDE_API bromide_status bromide_look_parse_cube(const char* text, size_t length, bromide_look** look);

/// Writes a table of 3 `dimensions`, or of 1 for a look that treats each channel alone. A `size` of 0 lets
/// Bromide choose. The file appears whole or not at all.
BROMIDE_API bromide_status bromide_look_save_cube(const bromide_look* look, const char* path, int dimensions,
                                                  int size);

// ---- Tiles ----

/// `pixels` is Bromide's memory for that box of the picture, and is valid until the callback returns. It is
/// interleaved, its strides are set, and its rows may have gaps.
typedef bromide_status (*bromide_tile_fn)(const bromide_box* box, const bromide_pixels* pixels, void* user);

/// A picture that is never whole in memory, such as an editor's document.
typedef struct bromide_tiled_picture {
    size_t struct_size;
    const bromide_pixels* whole;  ///< Its size, format and device. The `data` and strides are not used.

    /// Fills `pixels`. It is called on the calling thread, for each tile in turn and several times over.
    /// Under `keep_detail` a box also has a margin around its tile.
    bromide_tile_fn read;
    void* user;  ///< For `read`.
    int tile_width;
    int tile_height;
} bromide_tiled_picture;

/// In tiles of 512 x 512.
static inline bromide_tiled_picture bromide_tiled_picture_of(const bromide_pixels* whole,
                                                             bromide_tile_fn reader, void* user) {
    bromide_tiled_picture picture;
    memset(&picture, 0, sizeof picture);
    picture.struct_size = sizeof picture;
    picture.whole = whole;
    picture.read = reader;
    picture.user = user;
    picture.tile_width = 512;
    picture.tile_height = 512;
    return picture;
}

/// These give exactly what the functions for whole pictures give.
BROMIDE_API bromide_status bromide_reference_add_tiled(bromide_reference* reference,
                                                       const bromide_tiled_picture* picture,
                                                       const bromide_pixels* mask,
                                                       bromide_progress_fn progress, void* user);
BROMIDE_API bromide_status bromide_grader_measure_tiled(const bromide_grader* grader,
                                                        const bromide_tiled_picture* source,
                                                        bromide_progress_fn progress, void* user,
                                                        bromide_measurement** measurement);

/// `writer` takes each finished tile, and gets the same `user` as `progress`. Under `keep_detail`, the source
/// must go on giving its own pixels, and not those already written.
BROMIDE_API bromide_status bromide_grader_apply_tiled(const bromide_grader* grader, const bromide_look* look,
                                                      const bromide_tiled_picture* source,
                                                      bromide_tile_fn writer, bromide_progress_fn progress,
                                                      void* user);

/// A part of a picture, for an editor that draws only what is in view.
typedef struct bromide_region {
    bromide_box box;
    int picture_width;
    int picture_height;
} bromide_region;

/// The box of the source that a region is made from: its own box, and under `keep_detail` a margin.
BROMIDE_API bromide_status bromide_grader_get_source_box(const bromide_grader* grader,
                                                         const bromide_region* region, bromide_box* box);

/// Makes `out` that region of the whole result, from the pixels of its source box. `strength` is 0 to 1, on
/// top of the look's own. It is for a slider, since changing it costs nothing.
BROMIDE_API bromide_status bromide_grader_apply_region(const bromide_grader* grader, const bromide_look* look,
                                                       const bromide_region* region, float strength,
                                                       const bromide_pixels* source,
                                                       const bromide_pixels* out);

// ---- Sequences ----

/// Grades frames that come one at a time, and keeps no pixels. Each frame is shown to it twice: to `add`, and
/// once it is ready, to `apply_next`.
typedef struct bromide_sequence bromide_sequence;

typedef int bromide_sequence_mode;
enum {
    BROMIDE_SEQUENCE_EACH = 0,      ///< A look for each frame, which is ready at once.
    BROMIDE_SEQUENCE_POOLED = 1,    ///< One look for all, fitted to all their pixels. Ready after `finish`.
    BROMIDE_SEQUENCE_SMOOTH = 2,    ///< Each frame's look, averaged with its neighbours'. Ready after them.
    BROMIDE_SEQUENCE_DEFLICKER = 3  ///< Takes each frame to the average of its neighbours. Ready after them.
};

/// `neighbours` is how many frames on each side count; 15 suits video. The reference is copied, and for
/// DEFLICKER it may be NULL.
BROMIDE_API bromide_status bromide_sequence_new(const bromide_grader* grader, bromide_sequence_mode mode,
                                                const bromide_reference* reference, int neighbours,
                                                bromide_sequence** sequence);
BROMIDE_API void bromide_sequence_free(bromide_sequence* sequence);

/// A frame that fails or is cancelled, here or in `apply_next`, leaves the sequence as it was.
BROMIDE_API bromide_status bromide_sequence_add(bromide_sequence* sequence, const bromide_pixels* frame,
                                                bromide_progress_fn progress, void* user);

/// The same for a frame that was measured in tiles or on another thread. NULL stands for a frame that could
/// not be read.
BROMIDE_API bromide_status bromide_sequence_add_measurement(bromide_sequence* sequence,
                                                            const bromide_measurement* frame);

/// Says that no more frames come, which makes all of them ready.
BROMIDE_API bromide_status bromide_sequence_finish(bromide_sequence* sequence);

/// The number, from 0, of the next frame to grade. It is -1 if that frame is not ready, or for NULL.
BROMIDE_API int bromide_sequence_next_ready(const bromide_sequence* sequence);

/// Grades that frame, whose pixels `frame` holds once more, and moves on.
BROMIDE_API bromide_status bromide_sequence_apply_next(bromide_sequence* sequence,
                                                       const bromide_pixels* frame, const bromide_pixels* out,
                                                       bromide_progress_fn progress, void* user);

/// Gives that frame's look instead, to apply in tiles or on another thread, and moves on.
BROMIDE_API bromide_status bromide_sequence_take_look(bromide_sequence* sequence, bromide_look** look);

/// As bromide_look_get_choice. AUTO chooses once for all frames. `reason` lasts until the sequence changes.
BROMIDE_API bromide_status bromide_sequence_get_choice(const bromide_sequence* sequence,
                                                       bromide_method* method, const char** reason);

// ---- Histograms and curves ----

/// 64-bit counts for each colour: grey; red, green and blue in that order; or each band.
typedef struct bromide_histogram bromide_histogram;

/// Counts pixels of any layout, but not those that are fully transparent. `mask` is NULL, or UINT8 GREY
/// pixels of the same size and device, whose zeros leave pixels out.
///
/// Integers get a bin for each level. Floats get `float_bins` equal bins, up to 65536, or 2048 if that is 0.
/// They span `float_range[0]` to `float_range[1]`, or if that is NULL each channel's finite values.
BROMIDE_API bromide_status bromide_histogram_new(const bromide_pixels* pixels, const bromide_pixels* mask,
                                                 int float_bins, const float* float_range,
                                                 bromide_histogram** histogram);
BROMIDE_API void bromide_histogram_free(bromide_histogram* histogram);

/// Adds the counts of `other`, which has the same type, channels, bins and ranges.
BROMIDE_API bromide_status bromide_histogram_add(bromide_histogram* histogram,
                                                 const bromide_histogram* other);

BROMIDE_API bromide_status bromide_histogram_get_size(const bromide_histogram* histogram, int* channels,
                                                      int* bins);

/// Points `counts` at one channel's bins, which last as long as the histogram.
BROMIDE_API bromide_status bromide_histogram_get_counts(const bromide_histogram* histogram, int channel,
                                                        const uint64_t** counts);

/// Sets `range[0]` and `range[1]` to the lowest and highest value that a channel's bins hold.
BROMIDE_API bromide_status bromide_histogram_get_range(const bromide_histogram* histogram, int channel,
                                                       float* range);

/// A curve for each colour, in the pixels' own levels.
typedef struct bromide_curves bromide_curves;

/// `values` has `count` results for each channel in turn, at least two. They are spread evenly over the
/// samples from `min` to `max`, and joined by straight lines. Samples beyond those take the nearer end.
BROMIDE_API bromide_status bromide_curves_new(const float* values, int count, int channels, float min,
                                              float max, bromide_curves** curves);

/// The curves that give each channel of the source the reference's distribution.
BROMIDE_API bromide_status bromide_curves_match(const bromide_histogram* source,
                                                const bromide_histogram* reference, bromide_curves** curves);
BROMIDE_API void bromide_curves_free(bromide_curves* curves);

/// One sample's result, before any rounding.
BROMIDE_API bromide_status bromide_curves_evaluate(const bromide_curves* curves, int channel, double sample,
                                                   double* result);

/// For pixels of any layout. Alpha passes through, and `out` is as in bromide_grade.
BROMIDE_API bromide_status bromide_curves_apply(const bromide_curves* curves, const bromide_pixels* pixels,
                                                const bromide_pixels* out);

// ---- Sums and transposing ----
//
// The functions from here on take interleaved, top-down pixels of 1 to 4 channels, all on one device. They
// work on the samples as they are stored. Unless a comment says otherwise, `out` has the input's size, type
// and number of channels, and does not overlap an input.

typedef int bromide_axis;
enum { BROMIDE_AXIS_X = 0, BROMIDE_AXIS_Y = 1 };

/// Of any type but INT16 and FLOAT16. UINT8 and UINT16 saturate, and wider integers wrap. `out` may be an
/// input.
BROMIDE_API bromide_status bromide_add(const bromide_pixels* first, const bromide_pixels* second,
                                       const bromide_pixels* out);

/// out(x, y) = pixels(y, x), for any type and any number of channels.
BROMIDE_API bromide_status bromide_transpose(const bromide_pixels* pixels, const bromide_pixels* out);

/// Running sums along each row or column, of 32- or 64-bit samples. Integers wrap. With `exclusive`, a sample
/// is not part of its own sum.
BROMIDE_API bromide_status bromide_scan(const bromide_pixels* pixels, bromide_axis axis, int exclusive,
                                        const bromide_pixels* out);

/// `out` is one pixel wider and higher. out(x, y) is the sum of pixels(i, j) for i < x and j < y, or with
/// `of_squares` that of their squares. UINT8, INT32 and UINT32 sum to 32- or 64-bit integers, which wrap,
/// UINT16 to 64-bit integers, and FLOAT32 to FLOAT32 or FLOAT64.
BROMIDE_API bromide_status bromide_summed_area_table(const bromide_pixels* pixels, int of_squares,
                                                     const bromide_pixels* out);

// ---- Filters ----
//
// These take UINT8, UINT16 and FLOAT32. The window of radius r is the centred square of 2r + 1 pixels a side,
// clipped to the picture. The blurs and bromide_smooth heed straight alpha, which must be the last channel.

/// The mean of each window. Straight alpha weights the colours, so that transparent pixels lend none.
BROMIDE_API bromide_status bromide_box_blur(const bromide_pixels* pixels, int radius,
                                            const bromide_pixels* out);

/// The same with a radius for each pixel, from one channel of FLOAT32.
BROMIDE_API bromide_status bromide_variable_blur(const bromide_pixels* pixels, const bromide_pixels* radii,
                                                 const bromide_pixels* out);

/// The mean and the variance of each window, as FLOAT32 in the pixels' own levels.
BROMIDE_API bromide_status bromide_local_statistics(const bromide_pixels* pixels, int radius,
                                                    const bromide_pixels* mean,
                                                    const bromide_pixels* variance);

/// Smooths the pixels, but keeps the edges of `guide`, which has one channel or as many as they have. Windows
/// in which its variance is well under `epsilon` become flat. That counts white as 1, and is at least 1e-9.
BROMIDE_API bromide_status bromide_guided_filter(const bromide_pixels* pixels, const bromide_pixels* guide,
                                                 int radius, float epsilon, const bromide_pixels* out);

/// docs/smoothing.md has the formulas.
typedef struct bromide_tensor_options {
    size_t struct_size;
    double window;   ///< The sigma over which an edge's direction is averaged.
    double power;    ///< How strongly edges stop the smoothing. 0 smooths equally in all directions.
    double epsilon;  ///< Squared gradients well below this count as flat.
    double across;   ///< The most smoothing across edges.
    double along;    ///< The smoothing along them.
} bromide_tensor_options;

static inline bromide_tensor_options bromide_default_tensor_options(void) {
    const bromide_tensor_options options = {sizeof options, 3, 3, 1e-6, 1, 1};
    return options;
}

/// Finds which way to smooth at each pixel. `tensors` has three channels of FLOAT32. `options` may be NULL.
BROMIDE_API bromide_status bromide_estimate_tensors(const bromide_pixels* pixels,
                                                    const bromide_pixels* tensors,
                                                    const bromide_tensor_options* options);

typedef struct bromide_smooth_options {
    size_t struct_size;
    const bromide_pixels*
        tensors;                  ///< From bromide_estimate_tensors. NULL smooths equally in all directions.
    const bromide_pixels* scale;  ///< NULL, or one channel of FLOAT32 that multiplies the tensors.
    double tolerance;             ///< The solver's residual to stop at, from 1e-10.
    int max_iterations;           ///< For each channel. Stopping at it gives a warning.
    int remove_checkerboard;      ///< Filters out the one pattern of noise that survives the solve.
} bromide_smooth_options;

static inline bromide_smooth_options bromide_default_smooth_options(void) {
    bromide_smooth_options options;
    memset(&options, 0, sizeof options);
    options.struct_size = sizeof options;
    options.tolerance = 1e-4;
    options.max_iterations = 1000;
    return options;
}

/// Smooths over `sigma` pixels, along edges and not across them. Straight alpha or padding is
/// copied. `out` may be the pixels themselves, and is unchanged after a failure. `options` may be NULL.
BROMIDE_API bromide_status bromide_smooth(const bromide_pixels* pixels, double sigma,
                                          const bromide_pixels* out, const bromide_smooth_options* options,
                                          bromide_progress_fn progress, void* user);

/// Smooths each row or column alone, at a cost that does not depend on sigma. `scale` is as above.
BROMIDE_API bromide_status bromide_smooth_along(const bromide_pixels* pixels, bromide_axis axis, double sigma,
                                                const bromide_pixels* scale, const bromide_pixels* out);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif
