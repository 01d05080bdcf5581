#pragma once

#include <HalideRuntime.h>
#include <bromide/detail/storage.h>

#include <array>
#include <vector>

#include "halide_hooks.h"
#include "variants.h"

namespace bromide::detail {

/// One call of a compiled pipeline. Add the arguments in the order that its generator declares them, and
/// then `run`. Views must be valid, not empty, and on `device`. generators/common/image_arguments.h has
/// the convention.
class PipelineCall {
public:
    PipelineCall(const VariantKey& key, const Device& device);
    PipelineCall(const PipelineCall&) = delete;
    PipelineCall& operator=(const PipelineCall&) = delete;

    PipelineCall& input(const RawView& view);
    PipelineCall& output(const RawView& view);

    /// For a plain 2-D buffer argument, which takes only a whole Image of 32-bit samples.
    PipelineCall& whole_input(const RawView& view);
    PipelineCall& whole_output(const RawView& view);

    PipelineCall& scalar(int value);
    PipelineCall& scalar(float value);
    PipelineCall& scalar(bool value);
    void run();

private:
    static constexpr int most_arguments = 40;
    static constexpr int most_buffers = 12;

    struct Buffer {
        halide_buffer_t raw;
        std::array<halide_dimension_t, 3> dimensions;
    };

    /// A copy of a caller's GPU memory whose rows do not suit the pipelines.
    struct Detour {
        RawView original;
        Storage storage;
        RawView padded;
        bool is_output = false;
    };

    RawView in_whole_words(const RawView& view, bool is_output);

    /// Describes the view as argument number `position`.
    void bind(const RawView& given, int position);
    halide_scalar_value_t& next_scalar();

    const Variant& variant_;
    const halide_filter_metadata_t& metadata_;
    CallContext context_;
    std::array<void*, most_arguments> arguments_{};
    std::array<halide_scalar_value_t, most_arguments> scalars_;
    std::array<Buffer, most_buffers> buffers_;
    std::vector<Detour> detours_;
    int next_input_ = 0;
    int next_output_ = 0;
    int buffer_count_ = 0;
};

inline bool moves_as_words(const RawView& view) {
    return view.device.backend() != Backend::host && view.element_size < 4;
}

/// How many samples lie between the start of a view's first word and the view.
inline int lead_of(const RawView& view) {
    return moves_as_words(view) ? static_cast<int>(view.offset % 8 / view.element_size) : 0;
}

/// The most elements that a view may span in one call, the gaps between its rows included.
constexpr std::size_t max_span(Backend backend) {
    // Halide counts in 32 bits, and on a GPU it sees two planes. The margin is for indices in partial tiles.
    return (std::size_t{1} << (backend == Backend::host ? 31 : 30)) - (std::size_t{1} << 20);
}

/// Every PipelineCall checks this. An op that does long work first checks it at its start too.
void require_span(std::string_view op, const RawView& view, std::size_t bytes_before = 0);

}  // namespace bromide::detail
