#pragma once

#include <HalideRuntime.h>
#include <bromide/detail/pipeline_constants.h>
#include <bromide/detail/raw_pixels.h>
#include <bromide/detail/storage.h>

#include <array>
#include <string_view>
#include <vector>

#include "halide_hooks.h"
#include "variants.h"

namespace bromide::detail {

/// One call of a compiled pipeline. Add the arguments under the names that its generator gives them, in the
/// order in which it declares them, and then `run`. Inputs and outputs may be interleaved. An array's
/// elements are "name_0", "name_1" and so on, and the buffers of a Tuple output are "name.0", "name.1".
///
/// A wrong name, kind or type throws, as does `run` if an argument is missing. Views must be valid, not
/// empty, and on `device`. generators/common/image_arguments.h says how they reach the pipeline.
class PipelineCall {
public:
    PipelineCall(const VariantKey& key, const Device& device);
    PipelineCall(const PipelineCall&) = delete;
    PipelineCall& operator=(const PipelineCall&) = delete;

    /// For an ImageInput, and for an ImageOutput or a PixelOutput.
    PipelineCall& input(std::string_view name, const RawView& view);
    PipelineCall& output(std::string_view name, const RawView& view);

    /// For an output that the pipeline also reads, as when it adds to what is there.
    PipelineCall& updated_output(std::string_view name, const RawView& view);

    /// For an ImageInput that some variants never read. Any view may stand in for it, so its type is not
    /// checked.
    PipelineCall& input_or_stand_in(std::string_view name, const RawView& view);

    /// For a plain 2-D buffer argument, which takes only a whole Image whose samples have 32 bits or more.
    PipelineCall& whole_input(std::string_view name, const RawView& view);
    PipelineCall& whole_output(std::string_view name, const RawView& view);

    /// For a StridedInput and a StridedOutput, which take up to four channels.
    PipelineCall& strided_input(std::string_view name, const RawPixels& pixels);
    PipelineCall& strided_output(std::string_view name, const RawPixels& pixels);

    PipelineCall& scalar(std::string_view name, int value);
    PipelineCall& scalar(std::string_view name, float value);
    PipelineCall& scalar(std::string_view name, bool value);
    void run();

private:
    static constexpr int most_arguments = 64;
    static constexpr int most_buffers = 16;

    struct Buffer {
        halide_buffer_t raw;
        std::array<halide_dimension_t, 3> dimensions;
    };

    /// A copy that the pipeline uses in place of a caller's GPU memory, whose rows are not whole words, or
    /// which kernels may not read.
    struct PaddedCopy {
        RawView original;
        Storage storage;
        RawView padded;
        bool is_output = false;
    };

    RawView padded_copy_of(const RawView& view, bool is_output);

    /// Returns the position of the next argument of this kind, after checking that it is called `name`
    /// followed by `suffix`.
    int take(halide_argument_kind_t kind, std::string_view name, std::string_view suffix = {});
    halide_scalar_value_t& take_scalar(halide_type_t type, std::string_view name,
                                       std::string_view suffix = {});

    void require_sample_size(int position, std::size_t sample_bytes, bool may_be_words) const;

    /// Describes the view as argument number `position`.
    void bind(const RawView& given, int position, bool is_read);
    PipelineCall& bind_strided(std::string_view name, const RawPixels& pixels, int position);

    /// A buffer for that argument, with its type and memory but no shape yet.
    Buffer& new_buffer(int position, const Device& device, void* memory, std::ptrdiff_t start);
    PipelineCall& bind_image_input(std::string_view name, const RawView& view, int position);

    const Variant& variant_;
    const halide_filter_metadata_t& metadata_;
    CallContext context_;
    std::array<void*, most_arguments> arguments_;
    std::array<halide_scalar_value_t, most_arguments> scalars_;
    std::array<Buffer, most_buffers> buffers_;
    std::vector<PaddedCopy> padded_copies_;

    // Halide lists all inputs before all outputs.
    int first_output_ = 0;
    int next_input_ = 0;
    int next_output_ = 0;
    int buffer_count_ = 0;
};

inline bool moves_as_words(const RawView& view) {
    return view.device.backend() != Backend::host && view.element_size < 4;
}

/// How many samples lie between the start of a view's first word and the view.
inline int lead_of(const RawView& view) {
    return moves_as_words(view) ? static_cast<int>(view.offset % gpu_word_bytes / view.element_size) : 0;
}

/// The most elements that a view may span in one call, the gaps between its rows included.
constexpr std::size_t max_span(Backend backend) {
    // Halide counts in 32 bits, and on a GPU it sees two planes. The margin is for indices in partial tiles.
    return (std::size_t{1} << (backend == Backend::host ? 31 : 30)) - (std::size_t{1} << 20);
}

/// Every PipelineCall checks this. An op that does long work first checks it at its start too.
void require_span(std::string_view op, const RawView& view, std::size_t bytes_before = 0);

}  // namespace bromide::detail
