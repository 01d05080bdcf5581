#include "looks/tally.h"

#include <bromide/channels.h>

#include <algorithm>
#include <cmath>

#include "looks/moments.h"
#include "looks/ranks.h"
#include "pieces.h"
#include "pipeline_call.h"
#include "pipelines/channel_differences.h"
#include "pipelines/colour_cells.h"
#include "pipelines/float_cells.h"

namespace bromide::detail {

namespace {

constexpr SampleType real = SampleType::float32, code_type = SampleType::uint16;
constexpr int half_of_codes = 32767;

int next_channel(int channel) {
    return (channel + 1) % 3;
}

/// Whether floats from 0 to 1 lose no rank that matters by being rounded to these 16-bit levels. A level with
/// many samples may hide many values, unless they are 8-bit levels or clipped to black or white.
bool levels_tell_ranks(const Histogram& levels) {
    const uint64_t many = levels.total() / 2000;
    for (int c = 0; c < levels.channels(); ++c) {
        const uint64_t* counts = levels.counts().row(c);
        for (int level = 0; level < levels.bins(); ++level) {
            if (counts[level] > many && level % 257 != 0) {
                return false;
            }
        }
    }
    return true;
}

void add_to(Histogram& total, const Histogram& part, uint64_t weight, bool reversed) {
    for (int c = 0; c < total.channels(); ++c) {
        uint64_t* sums = total.counts().row(c);
        std::transform(sums, sums + total.bins(), part.counts().row(reversed ? 2 - c : c), sums,
                       [weight](uint64_t sum, uint64_t count) { return sum + weight * count; });
    }
}

/// 255 where a mask has this bit.
TransferFunction bit_of_mask(int bit) {
    TransferFunction has_bit{std::vector<float>(256), 0, 255, 0, 255};
    for (int level = 0; level < 256; ++level) {
        has_bit.values[level] = static_cast<float>(level >> bit & 1);
    }
    return has_bit;
}

}  // namespace

Tally::Tally(Method method, const PixelFormat& format, const MeasureOptions& options)
    : format_(format),
      takes_luma_(options.as_grey && format.colour_count() == 3),
      weighs_(options.weigh_by_mask) {
    const int channels = takes_luma_ ? 1 : format.colour_count();
    const SampleType working = working_format(format).type;
    colours_.method = method;
    colours_.levels = Histogram(working == real ? code_type : working, channels);
    colours_.pixel_weight = weighs_ ? 255 : 1;
}

bool Tally::takes_reversed() const {
    return pass_ == Pass::levels && !makes_images();
}

bool Tally::makes_images() const {
    return pass_ != Pass::levels || takes_luma_ || weighs_ || working_format(format_).type == real;
}

double Tally::share_after_pass() const {
    const bool has_joint_pass = colours_.method == Method::linear || colours_.method == Method::distribution;
    const int channel_passes = working_format(format_).type == real ? 3 : 1;
    return std::min(1.0, (static_cast<int>(pass_) + 1.0) / (channel_passes + (has_joint_pass ? 1 : 0)));
}

/// A weight is a sum of bits, so weighing takes a masked histogram for each bit.
void Tally::add_counts(const RawView& image, SampleType type, const Subject& subject,
                       Histogram& total) const {
    if (!weighs_ || !subject.mask) {
        add_to(total, histogram(image, type, subject.mask ? &*subject.mask : nullptr, {}),
               colours_.pixel_weight, subject.is_reversed);
        return;
    }
    for (int bit = 0; bit < 8; ++bit) {
        const Image<uint8_t> chosen = bromide::transfer(View<const uint8_t>(*subject.mask), bit_of_mask(bit));
        const RawView mask = chosen.view().raw();
        add_to(total, histogram(image, type, &mask, {}), 1 << bit, subject.is_reversed);
    }
}

RawView Tally::in_colours_measured(const RawView& image, SampleType type) {
    if (!takes_luma_) {
        return image;
    }
    const RawView grey = (type == real ? float_grey_ : grey_).like(image, type, 1);
    luma(image, type, grey);
    return grey;
}

RawView Tally::codes_of(const RawView& floats) {
    if (cells_.empty()) {
        return int16_as_uint16(floats, coded_);
    }
    if (cell_table_.empty()) {
        cell_table_ = FloatCells::table(cells_, floats.device);
    }
    const RawView codes = coded_.like(floats, code_type);
    for_each_piece({floats, codes}, [&](const Views& piece) {
        PipelineCall({"float_cells", real, code_type, floats.channels}, floats.device)
            .input("input", piece[0])
            .input("spans", cell_table_.view().raw())
            .output("output", piece[1])
            .run();
    });
    return codes;
}

void Tally::count(const Subject& subject) {
    if (pass_ == Pass::levels) {
        count_levels(subject);
    } else if (pass_ == Pass::joint) {
        count_joint(subject);
    } else {
        add_counts(codes_of(in_colours_measured(subject.image, real)), code_type, subject, codes_.value());
    }
}

void Tally::count_levels(const Subject& subject) {
    if (subject.type != real) {
        add_counts(in_colours_measured(subject.image, subject.type), subject.type, subject, colours_.levels);
        return;
    }
    ranges_.add(in_colours_measured(subject.image, real), subject.mask ? &*subject.mask : nullptr);
    add_counts(in_colours_measured(rounded(subject.image), code_type), code_type, subject, colours_.levels);
}

RawView Tally::rounded(const RawView& floats) {
    const RawView levels = rounded_.like(floats, code_type);
    for_each_piece({floats, levels}, [](const Views& piece) {
        multiply_add(0, piece[0], piece[0], 1, piece[0], piece[1], code_type);
    });
    return levels;
}

RawView Tally::integers_for_joint_pass(const Subject& subject) {
    if (colours_.ranks.empty()) {
        return subject.type == real ? rounded(subject.image) : subject.image;
    }
    if (grid_) {
        return codes_of(subject.image);
    }
    const auto [least, most] = differences_.range;
    const double gain =
        most > least ? half_of_codes / full_scale(code_type) / (static_cast<double>(most) - least) : 0;
    return rescaled_to_uint16(subject.image, least, static_cast<float>(std::min(gain, 1e38)), coded_);
}

void Tally::count_joint(const Subject& subject) {
    const RawView integers = integers_for_joint_pass(subject);
    const RawView keys = keys_.like(integers, code_type, grid_ ? 1 : 3);
    if (grid_ && grid_parts_.empty()) {
        grid_parts_ = grid_->parts().to(keys.device);
    }
    for_each_piece({integers, keys}, [&](const Views& piece) {
        PipelineCall call({grid_ ? "colour_cells" : "channel_differences",
                           subject.type == real ? code_type : subject.type, code_type, integers.channels},
                          keys.device);
        call.input("input", piece[0]);
        if (grid_) {
            call.input("parts", grid_parts_.view().raw());
        } else {
            call.scalar("shift", differences_.shift)
                .scalar("offset_0", differences_.offsets[0])
                .scalar("offset_1", differences_.offsets[1])
                .scalar("offset_2", differences_.offsets[2]);
        }
        call.output("output", piece[1]).run();
    });
    add_counts(keys, code_type, subject, joint_.value());
}

void Tally::list_pass_state(PassState& state) {
    if (pass_ == Pass::levels) {
        state.histograms.push_back(&colours_.levels);
        state.ranges.push_back(&ranges_);
    } else if (pass_ == Pass::joint) {
        state.histograms.push_back(&joint_.value());
    } else if (pass_ == Pass::spans || pass_ == Pass::ranks) {
        state.histograms.push_back(&codes_.value());
    }
}

void Tally::next_pass() {
    if (pass_ == Pass::levels) {
        pass_ = pass_after_levels();
    } else if (pass_ == Pass::spans) {
        choose_cells();
        pass_ = Pass::ranks;
    } else if (pass_ == Pass::ranks) {
        collect_ranks();
        pass_ = has_ties_to_place() ? Pass::ties : pass_after_channels();
    } else if (pass_ == Pass::ties) {
        pass_ = Pass::done;
    } else if (pass_ == Pass::joint) {
        if (grid_) {
            colours_.cells = grid_->cells(joint_.value());
        } else {
            collect_differences();
        }
        pass_ = Pass::done;
    }
}

bool Tally::matches_ranks() const {
    return colours_.method == Method::histogram ||
           (colours_.method == Method::distribution && colours_.levels.channels() == 1);
}

bool Tally::has_ties_to_place() const {
    // Other formats reach a look through arithmetic, which keeps no value exactly.
    const bool is_exact = format_.type == real && format_.encoding == Encoding::srgb &&
                          format_.alpha != AlphaKind::premultiplied && !takes_luma_;
    return is_exact && matches_ranks() && std::any_of(colours_.ranks.begin(), colours_.ranks.end(), has_ties);
}

void Tally::place_ties(const Thumbnail& samples) {
    for (std::size_t c = 0; c < colours_.ranks.size(); ++c) {
        std::vector<float> values;
        for (std::size_t i = 0; i < samples.colours.size(); ++i) {
            if (samples.weights[i] > 0) {
                values.push_back(samples.colours[i][c]);
            }
        }
        detail::place_ties(std::move(values), colours_.ranks[c]);
    }
}

bool Tally::needs_ranks() const {
    const int channels = colours_.levels.channels();
    Range whole{HUGE_VALF, -HUGE_VALF};
    for (const Range& range : ranges_.of_channels(channels)) {
        whole = {std::min(whole.min, range.min), std::max(whole.max, range.max)};
    }
    // A luma may be a rounding above white.
    if (whole.min < 0 || whole.max > 1.000001F ||
        (whole.min < whole.max && whole.max - whole.min < 1.0F / 64)) {
        return true;
    }
    // The other methods are smooth, so rounding to 16 bits does them no harm.
    return matches_ranks() && (format_.type != real || format_.encoding != Encoding::srgb ||
                               !levels_tell_ranks(colours_.levels));
}

Tally::Pass Tally::pass_after_levels() {
    if (colours_.count() == 0) {
        return Pass::done;
    }
    if (working_format(format_).type != real || !needs_ranks()) {
        return pass_after_channels();
    }
    const int channels = colours_.levels.channels();
    codes_.emplace(code_type, channels);
    if (format_.type == SampleType::int16 && format_.encoding == Encoding::srgb &&
        format_.alpha != AlphaKind::premultiplied) {
        std::vector<float> values(codes_->bins());
        for (int code = 0; code < codes_->bins(); ++code) {
            values[code] = int16_as_float(code - 32768);
        }
        code_values_.assign(channels, values);
        return Pass::ranks;
    }
    cells_ = {FloatCells::of_spans()};
    return Pass::spans;
}

void Tally::choose_cells() {
    const int channels = colours_.levels.channels();
    const std::vector<Range> ranges = ranges_.of_channels(channels);
    cells_.clear();
    cell_table_ = {};
    for (int c = 0; c < channels; ++c) {
        const std::vector<uint32_t>& keys =
            cells_.emplace_back(cells_of_equal_shares(codes_.value().counts().row(c), ranges[c]))
                .first_keys();
        std::vector<float>& values = code_values_.emplace_back(span_count);
        std::transform(keys.begin(), keys.end(), values.begin(), float_at);
    }
    codes_.emplace(code_type, channels);
}

void Tally::collect_ranks() {
    const Histogram& codes = codes_.value();
    const std::vector<Range> ranges = ranges_.of_channels(codes.channels());
    for (int c = 0; c < codes.channels(); ++c) {
        Ranks& values = colours_.ranks.emplace_back();
        const uint64_t* counts = codes.counts().row(c);
        for (int code = 0; code < codes.bins(); ++code) {
            if (counts[code] > 0) {
                values.push_back({code_values_[c][code], counts[code]});
            }
        }
        // The last cell's samples may reach beyond its start.
        if (!cells_.empty() && ranges[c].max > values.back().value) {
            values.push_back({ranges[c].max, 0});
        }
    }
}

Tally::Pass Tally::pass_after_channels() {
    const Histogram& levels = colours_.levels;
    const bool ranked = !colours_.ranks.empty();
    if (levels.channels() == 1 ||
        (colours_.method != Method::linear && colours_.method != Method::distribution)) {
        return Pass::done;
    }
    if (colours_.method == Method::distribution) {
        grid_ = ranked ? CellGrid(colours_, codes_.value(), code_values_) : CellGrid(levels);
    } else if (ranked) {
        differences_ = {0, {half_of_codes, half_of_codes, half_of_codes}, range_of(colours_)};
    } else {
        for (int c = 0; c < 3; ++c) {
            const Extent own(levels, c), next(levels, next_channel(c));
            differences_.shift = std::max(differences_.shift, (own.span() + next.span()) >> 16);
            differences_.offsets[c] = next.most - own.least;
        }
    }
    joint_.emplace(code_type, grid_ ? 1 : 3);
    return Pass::joint;
}

void Tally::collect_differences() {
    const Histogram& levels = colours_.levels;
    const bool ranked = !colours_.ranks.empty();
    const double span = static_cast<double>(differences_.range.max) - differences_.range.min;
    const double white = ranked ? half_of_codes / span : full_scale(levels.sample_type());
    for (int c = 0; c < 3; ++c) {
        const Moments difference(joint_.value(), c);
        const double mean = ranked ? difference.mean - half_of_codes
                                   : Moments(levels, c).mean - Moments(levels, next_channel(c)).mean;
        const double variance = difference.variance * (1 << 2 * differences_.shift);
        colours_.squared_differences[c] =
            (variance + mean * mean) * static_cast<double>(levels.total()) / (white * white);
    }
}

}  // namespace bromide::detail
