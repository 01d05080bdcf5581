#include <bromide/convert.h>
#include <bromide/copy.h>

#include <mutex>

#include "looks/selection.h"
#include "looks/survey.h"

namespace bromide {

using namespace detail;

namespace {

constexpr std::string_view op = "ColourAccumulator";

/// Small tiles, copied end to end into one long row. Counting has a fixed cost that would dwarf a small
/// tile's.
class GatheredTiles {
public:
    static constexpr int capacity = 1 << 20;

    static bool takes(const RawPixels& tile) { return int64_t{tile.width} * tile.height <= capacity / 4; }

    GatheredTiles(const PixelFormat& format, const Device& device)
        : format_(format),
          room_(std::max(capacity / 4, capacity / ((format.channel_count() + 3) / 4))),
          pixels_(room_, 1, format.channel_count(), sample_bytes(format.type), device) {}

    bool has_room_for(const RawPixels& tile) const { return tile.width * tile.height <= room_ - used_; }

    void add(const RawPixels& tile, const OptionalMask& mask) {
        convert(ConstPixelView(tile), PixelView(as_pixels(place_for(tile, pixels_.view()), format_)));
        if (mask && covers_.empty()) {
            covers_ = Image<uint8_t>(room_, 1, 1, tile.device, uninitialized);
            fill(covers_, 255);
        }
        if (mask) {
            detail::copy(mask->raw(), place_for(tile, covers_.view().raw()));
        }
        used_ += tile.width * tile.height;
    }

    void empty_into(Survey& survey) {
        const Box used{0, 0, std::exchange(used_, 0), 1};
        const Image<uint8_t> covers = std::move(covers_);
        survey.count(as_pixels(pixels_.view().region(used), format_),
                     covers.empty() ? OptionalMask() : covers.region(used), {op, Progress()});
    }

private:
    /// The next free stretch of `row`, folded to the tile's shape.
    RawView place_for(const RawPixels& tile, const RawView& row) const {
        RawView place = row.region({used_, 0, tile.width, 1});
        place.height = tile.height;
        place.row_stride = static_cast<std::ptrdiff_t>(place.row_samples());
        return place;
    }

    PixelFormat format_;
    int room_;
    Storage pixels_;
    Image<uint8_t> covers_;  ///< Empty unless a tile since the last count had a mask.
    int used_ = 0;
};

}  // namespace

class ColourAccumulator::State {
public:
    State(int width, int height, Method method, MeasureOptions options)
        : width_(width), height_(height), method_(method), options_(std::move(options)) {
        require_valid_shape(op, width, height, 1);
        if (options_.mask) {
            fail(ErrorCode::invalid_argument, op, "options.mask is set; give `add` the mask of each tile");
        }
    }

    void add(const RawPixels& tile, int x, int y, const OptionalMask& mask) {
        const std::lock_guard lock(mutex_);
        require_a_pass();
        require_inside(op, {x, y, tile.width, tile.height}, width_, height_);
        require_mask(op, mask, tile);
        if (tile.empty()) {
            return;
        }
        Survey& survey = survey_for(tile.format);
        require_device(op, "this tile", shape_of(tile), device_.value_or(tile.device));
        device_ = tile.device;
        survey.sample(tile, x, y, mask);
        pixels_in_pass_ += int64_t{tile.width} * tile.height;
        if (!GatheredTiles::takes(tile)) {
            survey.count(tile, mask, {op, Progress()});
            return;
        }
        if (!gathered_) {
            gathered_.emplace(tile.format, tile.device);
        }
        if (!gathered_->has_room_for(tile)) {
            gathered_->empty_into(survey);
        }
        gathered_->add(tile, mask);
    }

    PassCounts pass_counts() {
        const std::lock_guard lock(mutex_);
        require_a_pass();
        if (!survey_) {
            return {};
        }
        if (gathered_) {
            gathered_->empty_into(*survey_);
        }
        return counts_in(survey_->pass_state(), survey_->format(), pixels_in_pass_);
    }

    void add(const PassCounts& counts) {
        const std::lock_guard lock(mutex_);
        require_a_pass();
        if (counts.pixels > 0) {
            require_valid(op, counts.format);
            add_counts_to(survey_for(counts.format).pass_state(), counts);
            pixels_in_pass_ += counts.pixels;
        }
    }

    bool next_pass() {
        const std::lock_guard lock(mutex_);
        if (is_done_ || !survey_) {
            is_done_ = true;
            return false;
        }
        if (pixels_in_pass_ != pixels_in_first_pass_.value_or(pixels_in_pass_)) {
            fail(ErrorCode::invalid_argument, op, "this pass had ", pixels_in_pass_,
                 " pixels and the first had ", pixels_in_first_pass_.value_or(0),
                 "; add the same tiles in every pass");
        }
        pixels_in_first_pass_ = std::exchange(pixels_in_pass_, 0);
        if (gathered_) {
            gathered_->empty_into(*survey_);
        }
        is_done_ = !survey_->next_pass();
        return !is_done_;
    }

    Colours colours() const {
        const std::lock_guard lock(mutex_);
        if (!is_done_) {
            fail(ErrorCode::invalid_argument, op,
                 "the colours are known only once next_pass has returned false");
        }
        return survey_ ? survey_->colours() : Colours{method_, {SampleType::uint8, 1}, {}, {}};
    }

private:
    void require_a_pass() const {
        if (is_done_) {
            fail(ErrorCode::invalid_argument, op, "a tile was added after the last pass");
        }
    }

    Survey& survey_for(const PixelFormat& format) {
        if (!survey_) {
            survey_.emplace(width_, height_, format, method_, options_);
        }
        if (format != survey_->format()) {
            fail(ErrorCode::shape_mismatch, op, "this tile is ", to_string(format), ", and the first was ",
                 to_string(survey_->format()));
        }
        return *survey_;
    }

    int width_;
    int height_;
    Method method_;
    MeasureOptions options_;
    mutable std::mutex mutex_;
    std::optional<Device> device_;
    std::optional<Survey> survey_;
    std::optional<GatheredTiles> gathered_;
    int64_t pixels_in_pass_ = 0;
    std::optional<int64_t> pixels_in_first_pass_;
    bool is_done_ = false;
};

ColourAccumulator::ColourAccumulator(int picture_width, int picture_height, Method method,
                                     const MeasureOptions& options)
    : state_(std::make_unique<State>(picture_width, picture_height, method, options)) {}

ColourAccumulator::ColourAccumulator(ColourAccumulator&& other) noexcept = default;
ColourAccumulator& ColourAccumulator::operator=(ColourAccumulator&& other) noexcept = default;
ColourAccumulator::~ColourAccumulator() = default;

void ColourAccumulator::add(ConstPixelView tile, int x, int y, const OptionalMask& mask) {
    state_->add(tile.raw(), x, y, mask);
}

PassCounts ColourAccumulator::pass_counts() {
    return state_->pass_counts();
}

void ColourAccumulator::add(const PassCounts& counts) {
    state_->add(counts);
}

bool ColourAccumulator::next_pass() {
    return state_->next_pass();
}

Colours ColourAccumulator::colours() const {
    return state_->colours();
}

}  // namespace bromide
