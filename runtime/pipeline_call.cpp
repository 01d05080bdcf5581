#include "pipeline_call.h"

#include <algorithm>

#include "checks.h"
#include "pixels/layout.h"

namespace bromide::detail {

namespace {

/// For a wrapper that does not fit its generator.
template <class... Parts>
[[noreturn]] void fail_call(const Variant& variant, const Parts&... parts) {
    fail(ErrorCode::invalid_argument, variant.key.op, "the pipeline ", variant.name, ' ', parts...);
}

/// Every argument of every call passes through here, so it builds no string.
bool is_named(const char* declared, std::string_view name, std::string_view suffix) {
    const std::string_view whole = declared;
    return whole.size() == name.size() + suffix.size() && whole.substr(0, name.size()) == name &&
           whole.substr(name.size()) == suffix;
}

const char* kind_name(int kind) {
    return kind == halide_argument_kind_input_scalar   ? "scalar"
           : kind == halide_argument_kind_input_buffer ? "input"
                                                       : "output";
}

std::string type_name(halide_type_t type) {
    if (type.bits == 1) {
        return "bool";
    }
    return (type.code == halide_type_int    ? "int"
            : type.code == halide_type_uint ? "uint"
                                            : "float") +
           std::to_string(type.bits);
}

}  // namespace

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
    while (metadata_.arguments[first_output_].kind != halide_argument_kind_output_buffer) {
        ++first_output_;
    }
    next_output_ = first_output_;
    take_scalar(halide_type_of<void*>(), "__user_context").u.handle = &context_;
    scalar("channel_count", key.channels);
}

int PipelineCall::take(halide_argument_kind_t kind, std::string_view name, std::string_view suffix) {
    const bool is_output = kind == halide_argument_kind_output_buffer;
    const int position = is_output ? next_output_++ : next_input_++;
    if (position >= (is_output ? metadata_.num_arguments : first_output_)) {
        fail_call(variant_, "takes no more ", is_output ? "outputs" : "inputs", ", but was given ", name,
                  suffix);
    }
    const halide_filter_argument_t& argument = metadata_.arguments[position];
    if (argument.kind != kind || !is_named(argument.name, name, suffix)) {
        fail_call(variant_, "takes the ", kind_name(argument.kind), ' ', argument.name, " next, not the ",
                  kind_name(kind), ' ', name, suffix);
    }
    return position;
}

halide_scalar_value_t& PipelineCall::take_scalar(halide_type_t type, std::string_view name,
                                                 std::string_view suffix) {
    const int position = take(halide_argument_kind_input_scalar, name, suffix);
    if (const halide_type_t declared = metadata_.arguments[position].type; declared != type) {
        fail_call(variant_, "takes ", name, suffix, " as ", type_name(declared), ", not as ",
                  type_name(type));
    }
    arguments_.at(position) = &scalars_.at(position);
    return scalars_[position];
}

// A view knows the size of its samples, but not their type.
void PipelineCall::require_sample_size(int position, std::size_t sample_bytes, bool may_be_words) const {
    const halide_filter_argument_t& argument = metadata_.arguments[position];
    const bool as_words = may_be_words && argument.type == halide_type_of<uint64_t>();
    if (!as_words && static_cast<std::size_t>(argument.type.bytes()) != sample_bytes) {
        fail_call(variant_, "takes ", argument.name, " as ", type_name(argument.type), ", not as samples of ",
                  sample_bytes * 8, " bits");
    }
}

RawView PipelineCall::padded_copy_of(const RawView& view, bool is_output) {
    auto substitute =
        std::find_if(padded_copies_.begin(), padded_copies_.end(), [&](const PaddedCopy& earlier) {
            return same_pixels(earlier.original, view) && earlier.original.channels == view.channels;
        });
    if (substitute == padded_copies_.end()) {
        // The copy keeps the lead, since the wrapper may have prepared other arguments for it.
        const int lead = lead_of(view);
        Storage storage(lead + static_cast<int>(view.row_samples()), view.height, 1, view.element_size,
                        view.device);
        RawView padded = storage.view().region({lead, 0, static_cast<int>(view.row_samples()), view.height});
        padded.width = view.width;
        padded.channels = view.channels;
        copy(view, padded);
        substitute = padded_copies_.insert(substitute, {view, std::move(storage), padded});
    }
    substitute->is_output |= is_output;
    return substitute->padded;
}

// A cl_mem is not an address, so for OpenCL `start` is 0, and the offset goes into another argument.
PipelineCall::Buffer& PipelineCall::new_buffer(int position, const Device& device, void* memory,
                                               std::ptrdiff_t start) {
    Buffer& buffer = buffers_.at(buffer_count_++);
    buffer.raw = {};
    buffer.raw.type = metadata_.arguments[position].type;
    buffer.raw.dimensions = metadata_.arguments[position].dimensions;
    buffer.raw.dim = buffer.dimensions.data();
    if (device.backend() == Backend::host) {
        buffer.raw.host = static_cast<uint8_t*>(memory) + start;
    } else {
        buffer.raw.device = reinterpret_cast<std::uintptr_t>(memory) + start;
    }
    arguments_.at(position) = &buffer.raw;
    return buffer;
}

void PipelineCall::bind(const RawView& given, int position, bool is_read) {
    const Backend backend = given.device.backend();
    const bool is_output = metadata_.arguments[position].kind == halide_argument_kind_output_buffer;
    const bool ragged =
        given.ends_inside_word || (given.height > 1 && given.stride_bytes() % gpu_word_bytes != 0);
    const bool needs_copy = (moves_as_words(given) && ragged) || (is_read && given.kernels_cannot_read);
    const RawView view = needs_copy ? padded_copy_of(given, is_output) : given;
    const std::size_t lead_bytes = lead_of(view) * view.element_size;

    const std::size_t start = view.offset - lead_bytes;
    const std::size_t plane_bytes = backend == Backend::opencl ? start : 0;
    Buffer& buffer = new_buffer(position, view.device, view.memory, start - plane_bytes);

    const std::size_t stride_bytes = view.height > 1 ? view.stride_bytes() : 0;
    require_span(variant_.key.op, view, plane_bytes);

    // The pipeline may see a view as words wider than its samples.
    const std::size_t unit = buffer.raw.type.bytes();
    const auto units = [unit](std::size_t bytes) { return static_cast<int>((bytes + unit - 1) / unit); };
    buffer.dimensions = {{{0, units(lead_bytes + view.row_bytes()), 1},
                          {0, view.height, units(stride_bytes)},
                          {0, 2, units(plane_bytes)}}};
}

PipelineCall& PipelineCall::bind_strided(std::string_view name, const RawPixels& pixels, int position) {
    const Backend backend = pixels.device.backend();
    const auto unit = static_cast<std::ptrdiff_t>(sample_bytes(pixels.format.type));
    require_sample_size(position, unit, false);
    const auto [lowest, end] = bytes_spanned(pixels);
    const std::ptrdiff_t start = backend == Backend::opencl ? 0 : lowest, span = (end - start) / unit;
    if (static_cast<std::size_t>(span) > max_span(backend)) {
        fail(ErrorCode::too_large, variant_.key.op, "the strides span ", span, " samples, and the most on ",
             to_string(backend), " is ", max_span(backend));
    }
    new_buffer(position, pixels.device, pixels.memory, start).dimensions[0] = {0, static_cast<int>(span), 1};

    // A stride that is never taken may be of any size.
    const auto samples = [unit](std::ptrdiff_t bytes, int count) {
        return count > 1 ? static_cast<int>(bytes / unit) : 0;
    };
    const int channels = pixels.format.channel_count();
    for (const auto& [suffix, value] :
         {std::pair{"_origin", static_cast<int>((pixels.offset - start) / unit)},
          {"_row_stride", samples(pixels.strides.row, pixels.height)},
          {"_pixel_stride", samples(pixels.strides.pixel, pixels.width)},
          {"_channel_stride", samples(pixels.strides.channel, channels)},
          {"_channels", channels}}) {
        take_scalar(halide_type_of<int>(), name, suffix).u.i32 = value;
    }
    return *this;
}

PipelineCall& PipelineCall::bind_image_input(std::string_view name, const RawView& view, int position) {
    bind(view, position, true);
    take_scalar(halide_type_of<int>(), name, "_lead").u.i32 = lead_of(view);
    take_scalar(halide_type_of<int>(), name, "_row_samples").u.i32 = static_cast<int>(view.row_samples());
    return *this;
}

PipelineCall& PipelineCall::input(std::string_view name, const RawView& view) {
    const int position = take(halide_argument_kind_input_buffer, name);
    require_sample_size(position, view.element_size, moves_as_words(view));
    return bind_image_input(name, view, position);
}

PipelineCall& PipelineCall::input_or_stand_in(std::string_view name, const RawView& view) {
    return bind_image_input(name, view, take(halide_argument_kind_input_buffer, name));
}

PipelineCall& PipelineCall::output(std::string_view name, const RawView& view) {
    whole_output(name, view);
    take_scalar(halide_type_of<int>(), name, "_lead").u.i32 = lead_of(view);
    return *this;
}

PipelineCall& PipelineCall::updated_output(std::string_view name, const RawView& view) {
    return output(name, view.kernels_cannot_read ? padded_copy_of(view, true) : view);
}

PipelineCall& PipelineCall::whole_input(std::string_view name, const RawView& view) {
    const int position = take(halide_argument_kind_input_buffer, name);
    require_sample_size(position, view.element_size, false);
    bind(view, position, true);
    return *this;
}

PipelineCall& PipelineCall::whole_output(std::string_view name, const RawView& view) {
    const int position = take(halide_argument_kind_output_buffer, name);
    require_sample_size(position, view.element_size, false);
    bind(view, position, false);
    return *this;
}

PipelineCall& PipelineCall::strided_input(std::string_view name, const RawPixels& pixels) {
    if (pixels.kernels_cannot_read) {
        fail(ErrorCode::invalid_argument, variant_.key.op,
             "the pixels must be read, and their buffer is CL_MEM_WRITE_ONLY");
    }
    return bind_strided(name, pixels, take(halide_argument_kind_input_buffer, name));
}

PipelineCall& PipelineCall::strided_output(std::string_view name, const RawPixels& pixels) {
    return bind_strided(name, pixels, take(halide_argument_kind_output_buffer, name));
}

PipelineCall& PipelineCall::scalar(std::string_view name, int value) {
    take_scalar(halide_type_of<int>(), name).u.i32 = value;
    return *this;
}

PipelineCall& PipelineCall::scalar(std::string_view name, float value) {
    take_scalar(halide_type_of<float>(), name).u.f32 = value;
    return *this;
}

PipelineCall& PipelineCall::scalar(std::string_view name, bool value) {
    take_scalar(halide_type_of<bool>(), name).u.b = value;
    return *this;
}

void PipelineCall::run() {
    if (const int missing = next_input_ < first_output_ ? next_input_ : next_output_;
        missing < metadata_.num_arguments) {
        fail_call(variant_, "was not given ", metadata_.arguments[missing].name);
    }
    context_.check(variant_.run(arguments_.data()), variant_.key.op);
    for (const PaddedCopy& substitute : padded_copies_) {
        if (substitute.is_output) {
            copy(substitute.padded, substitute.original);
        }
    }
}

}  // namespace bromide::detail
