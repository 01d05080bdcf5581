#pragma once

#include <bromide/convert.h>

#include <optional>

namespace bromide::detail {

/// What looks ask of a conversion. generators/convert/generator.cpp says what each does.
struct ConversionExtras {
    float shift = 0;
    float gain = 1;
    std::optional<float> nodata{};
    std::optional<RawPixels> original{};
    std::optional<RawView> mask{};
};

/// One call of the pipeline, with no checks. The pixels are on one device, not empty, and not taken by bands.
/// One side is float32, or both are uint8 or both uint16 in one encoding.
void convert_directly(const RawPixels& from, const RawPixels& to, const ConversionExtras& extras = {});

}  // namespace bromide::detail
