#pragma once

#include <bromide/detail/pipeline_constants.h>
#include <bromide/detail/raw_view.h>
#include <bromide/error.h>

#include <locale>
#include <sstream>
#include <string>
#include <string_view>

// The checks that ops share. Each throws an Error that starts with the op's name.

namespace bromide::detail {

template <class... Parts>
[[noreturn]] void fail(ErrorCode code, std::string_view op, const Parts&... parts) {
    std::ostringstream message;
    message.imbue(std::locale::classic());
    ((message << op << ": ") << ... << parts);
    throw Error(code, message.str());
}

/// "640x480x3"
std::string describe_shape(int width, int height, int channels);

void require_valid_shape(std::string_view op, int width, int height, int channels);
void require_channels(std::string_view op, int channels, int least = 1, int most = max_channels);

/// `role` names the view in the message: "the mask".
void require_shape(std::string_view op, std::string_view role, const RawView& view, int width, int height,
                   int channels);
void require_device(std::string_view op, std::string_view role, const RawView& view, const Device& device);

/// A second input, with the image's size and device.
void require_companion(std::string_view op, std::string_view role, const RawView& view, const RawView& image,
                       int channels);

/// For a number that the caller gave. NaN is in no range.
void require_between(std::string_view op, std::string_view role, double value, double least, double most);

void require_inside(std::string_view op, const Box& box, int width, int height);

void require_backend(std::string_view op, const Device& device, Backend backend);
void require_multiple(std::string_view op, std::string_view role, std::size_t bytes, std::size_t alignment);

bool same_pixels(const RawView& a, const RawView& b);
void require_apart(std::string_view op, const RawView& input, const RawView& output);

/// An output of the given shape, on the input's device, that shares no memory with it.
void require_output(std::string_view op, const RawView& input, const RawView& output, int width, int height,
                    int channels);

/// An output like the input, which may also be the input itself.
void require_elementwise_output(std::string_view op, const RawView& input, const RawView& output);

}  // namespace bromide::detail
