#include "pipeline_call.h"

#include <algorithm>

#include "checks.h"

namespace bromide::detail {

void require_span(std::string_view op, const RawView& view, std::size_t bytes_before) {
    const Backend backend = view.device.backend();
    const std::size_t span = (bytes_before + view.span_bytes()) / view.element_size;
    // Halide also counts the gap after the last row.
    const std::size_t whole_rows = view.height > 1 ? view.row_stride * view.height : 0;
    if (span > max_span(backend) || whole_rows > INT32_MAX) {
        fail(ErrorCode::too_large, op, describe_shape(view.width, view.height, view.channels), " spans ",
             std::max(span, whole_rows), " samples, and the most on ", to_string(backend), " is ",
             max_span(backend));
    }
}

PipelineCall::PipelineCall(const VariantKey& key, const Device& device)
    : variant_(select_variant(key, device)), metadata_(*variant_.metadata()), context_(Driver::of(device)) {
    while (metadata_.arguments[next_output_].kind != halide_argument_kind_output_buffer) {
        ++next_output_;
    }
    next_scalar().u.handle = &context_;
    scalar(key.channels);
}

RawView PipelineCall::in_whole_words(const RawView& view, bool is_output) {
    auto detour = std::find_if(detours_.begin(), detours_.end(), [&](const Detour& earlier) {
        return same_pixels(earlier.original, view) && earlier.original.channels == view.channels;
    });
    if (detour == detours_.end()) {
        // Wrappers rely on the lead, so it stays.
        const int lead = lead_of(view);
        Storage storage(lead + static_cast<int>(view.row_samples()), view.height, 1, view.element_size,
                        view.device);
        RawView padded = storage.view().region({lead, 0, static_cast<int>(view.row_samples()), view.height});
        padded.width = view.width;
        padded.channels = view.channels;
        copy(view, padded);
        detour = detours_.insert(detour, {view, std::move(storage), padded});
    }
    detour->is_output |= is_output;
    return detour->padded;
}

void PipelineCall::bind(const RawView& given, int position) {
    const Backend backend = given.device.backend();
    const bool is_output = metadata_.arguments[position].kind == halide_argument_kind_output_buffer;
    const bool ragged = given.ends_inside_word || (given.height > 1 && given.stride_bytes() % 8 != 0);
    const RawView view = moves_as_words(given) && ragged ? in_whole_words(given, is_output) : given;
    const std::size_t lead_bytes = lead_of(view) * view.element_size;

    Buffer& buffer = buffers_.at(buffer_count_++);
    buffer.raw = {};
    buffer.raw.type = metadata_.arguments[position].type;
    buffer.raw.dimensions = metadata_.arguments[position].dimensions;
    buffer.raw.dim = buffer.dimensions.data();

    // A cl_mem is not an address, so its offset goes into the stride of the planes.
    const std::size_t start = view.offset - lead_bytes;
    const std::size_t plane_bytes = backend == Backend::opencl ? start : 0;
    if (backend == Backend::host) {
        buffer.raw.host = static_cast<uint8_t*>(view.memory) + start;
    } else {
        buffer.raw.device = reinterpret_cast<std::uintptr_t>(view.memory) + start - plane_bytes;
    }

    const std::size_t stride_bytes = view.height > 1 ? view.stride_bytes() : 0;
    require_span(variant_.key.op, view, plane_bytes);

    // The pipeline may see a view as words wider than its samples.
    const std::size_t unit = buffer.raw.type.bytes();
    const auto units = [unit](std::size_t bytes) { return static_cast<int>((bytes + unit - 1) / unit); };
    buffer.dimensions = {{{0, units(lead_bytes + view.row_bytes()), 1},
                          {0, view.height, units(stride_bytes)},
                          {0, 2, units(plane_bytes)}}};
    arguments_.at(position) = &buffer.raw;
}

PipelineCall& PipelineCall::input(const RawView& view) {
    bind(view, next_input_++);
    return scalar(lead_of(view)).scalar(static_cast<int>(view.row_samples()));
}

PipelineCall& PipelineCall::output(const RawView& view) {
    bind(view, next_output_++);
    return scalar(lead_of(view));
}

PipelineCall& PipelineCall::whole_input(const RawView& view) {
    bind(view, next_input_++);
    return *this;
}

PipelineCall& PipelineCall::whole_output(const RawView& view) {
    bind(view, next_output_++);
    return *this;
}

halide_scalar_value_t& PipelineCall::next_scalar() {
    arguments_.at(next_input_) = &scalars_.at(next_input_);
    return scalars_[next_input_++];
}

PipelineCall& PipelineCall::scalar(int value) {
    next_scalar().u.i32 = value;
    return *this;
}

PipelineCall& PipelineCall::scalar(float value) {
    next_scalar().u.f32 = value;
    return *this;
}

PipelineCall& PipelineCall::scalar(bool value) {
    next_scalar().u.b = value;
    return *this;
}

void PipelineCall::run() {
    context_.check(variant_.run(arguments_.data()), variant_.key.op);
    for (const Detour& detour : detours_) {
        if (detour.is_output) {
            copy(detour.padded, detour.original);
        }
    }
}

}  // namespace bromide::detail
