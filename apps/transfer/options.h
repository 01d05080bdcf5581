#pragma once

#include <bromide/cube.h>
#include <bromide/fit.h>
#include <bromide/io.h>

#include <optional>
#include <string>
#include <vector>

namespace bromide::app {

inline constexpr const char* transfer_name = "transfer";

enum class Sequence { each, pooled, smooth };

/// The command line. An empty name is a file that was not given.
struct TransferOptions {
    std::vector<std::string> sources;
    std::vector<std::string> references;
    std::string lut;
    std::string output;

    Method method = Method::histogram;
    FitOptions fitting;
    float strength = 1;
    Only only = Only::all;
    bool dither = false;
    uint32_t seed = 0;
    bool keep_detail = false;

    std::string mask;
    std::vector<std::string> reference_masks;
    bool confine = false;
    int feather = 0;
    std::optional<float> nodata;

    std::string save_lut;
    CubeOptions cube;
    std::string preview;

    Sequence sequence = Sequence::each;
    int neighbours = 15;
    std::string format;
    bool skip_existing = false;

    std::string device = "auto";
    LoadOptions loading;
    SaveOptions saving;

    /// `nodata`, unless it is beyond the photo's 8 bits.
    std::optional<float> nodata_in(const Photo& photo) const {
        return nodata > 255 && std::holds_alternative<Image<uint8_t>>(photo.pixels) ? std::nullopt : nodata;
    }
};

}  // namespace bromide::app
