// definition.h says what this computes. This is the GPU's box blur of bytes, in the strips of
// common/strip_sums.h. A column of a strip is one 64-bit word of samples.

#include "common/strip_sums.h"
#include "common/variant_generator.h"
#include "common/windows.h"

namespace bromide::halide {

using namespace Halide;

namespace {

constexpr int word = gpu_word_bytes;

/// Field `index` of a 64-bit word. Halving the word first keeps the shifts to one instruction.
Expr field_of(const Expr& packed, const Expr& index, int bits) {
    const int in_half = 32 / bits;
    const Expr half = cast<uint32_t>(packed >> cast<uint32_t>(index / in_half * 32));
    return (half >> cast<uint32_t>(index % in_half * bits)) & Expr((1U << bits) - 1);
}

/// All ones if `value` is from 0 and under `end`, else 0. Masking a word costs less than selecting it.
Expr ones_if_below(const Expr& value, const Expr& end) {
    const Expr half = Expr(0U) - ((cast<uint32_t>(value - end) & ~cast<uint32_t>(value)) >> 31);
    return cast<uint64_t>(half) << 32 | cast<uint64_t>(half);
}

/// The image's words as they lie in memory. Rows outside it are zeros, and samples beside it are arbitrary.
Func words_of(ImageInput& input) {
    const Var x("x"), y("y");
    input.read(input.lead());
    Func words("words");
    words(x, y) = input.loads()(x, y) & ones_if_below(y, input.height());
    return words;
}

}  // namespace

/// The sums of groups of `group_rows` rows, the first of which starts at `first_row`. With them, a band finds
/// a tall first window in a few loads. A group is two rows of words of 16-bit sums: those of the even bytes
/// of the image's words, and those of the odd bytes.
class RowGroups : public VariantGenerator<RowGroups> {
public:
    ImageInput input{"input"};
    GeneratorInput<int> first_row{"first_row"};
    GeneratorInput<int> group_rows{"group_rows"};
    GeneratorOutput<Buffer<uint64_t, 3>> groups{"groups"};
    BlockThreads block_threads{128};

    void configure() { input.declare(input_type, get_target(), Access::words); }

    void generate() {
        constexpr int batch = 8;
        const Var x("x"), y("y"), plane("plane");
        const RDom rows(0, batch, 0, divide_up(group_rows, batch), "rows");
        const Expr row = rows.y * batch + rows.x, even_bytes(uint64_t{0x00ff00ff00ff00ff});
        // A mask in place of a guard lets a batch of loads be in flight together.
        const Expr samples = words_of(input)(x, first_row + y * group_rows + min(row, group_rows - 1)) &
                             ones_if_below(row, group_rows);
        Func sums("sums");
        sums(x, y) = {Expr(uint64_t{0}), Expr(uint64_t{0})};
        sums(x, y) += Tuple(samples & even_bytes, (samples >> 8) & even_bytes);

        groups(x, y, plane) = undef<uint64_t>();
        groups.dim(0).set_min(0).dim(1).set_min(0).dim(2).set_bounds(0, 2);
        const RDom area(0, 2, 0, groups.width(), 0, groups.height() / 2, "area");
        groups(area.y, 2 * area.z + area.x, 1) = mux(area.x, Tuple(sums(area.y, area.z)));

        const RVar across("across"), thread("thread"), block("block");
        groups.update()
            .allow_race_conditions()
            .split(area.y, across, thread, block_threads.checked(), TailStrategy::GuardWithIf)
            .fuse(across, area.z, block)
            .gpu_blocks(block)
            .gpu_threads(thread)
            .unroll(area.x)
            .never_partition_all();
        sums.compute_at(groups, thread).bound_extent(x, 1).bound_extent(y, 1);
        sums.update().unroll(rows.x).never_partition_all();
    }
};

/// A block writes `strip_words` words of `band_rows` rows. The first `window_groups` x `band_rows` rows of a
/// band's first window come from `groups`. A window's sum must fit in 31 bits.
class ByteBlur : public VariantGenerator<ByteBlur> {
public:
    ImageInput input{"input"};
    GeneratorInput<Buffer<uint64_t, 3>> groups{"groups"};
    GeneratorInput<int> window_groups{"window_groups"};
    GeneratorInput<int> across{"across"};
    GeneratorInput<int> down{"down"};
    GeneratorInput<int> strip_words{"strip_words"};
    GeneratorInput<int> band_rows{"band_rows"};
    GeneratorInput<int> output_lead{"output_lead"};
    GeneratorOutput<Buffer<uint8_t, 3>> output{"output"};
    BlockThreads block_threads{detail::strip_threads};

    void configure() { input.declare(input_type, get_target(), Access::words); }

    void generate() {
        strips_ = divide_up(divide_up(output.width(), word), strip_words);
        // The words that a window reaches on each side. The input's lead may differ from the output's.
        margin_ = divide_up((across + 1) * channels() + word - 1, word);
        StripSums sums = strip_sums();
        define_means(sums);
        const auto [each_row, each_block] = write();
        sums.schedule(each_row, each_block);
    }

private:
    Expr band_of(const Expr& block) const { return block / strips_; }
    Expr first_word(const Expr& block) const { return block % strips_ * strip_words; }

    StripSums strip_sums() {
        const Var i("i");
        const Func words = words_of(input);
        const Expr x = first_word(block_) - margin_ + column_, top = band_of(block_) * band_rows;
        const auto sample = [&](const Expr& y) { return field_of(words(x, y), lane_, 8); };
        Func steps("steps"), grouped("grouped"), rest("rest");
        steps(lane_, column_, row_, block_) = sample(top + row_ + down) - sample(top + row_ - down - 1);

        groups.dim(0).set_min(0).dim(1).set_min(0).dim(2).set_bounds(0, 2);
        const Expr group = groups(clamp(x, 0, groups.width() - 1), 2 * (band_of(block_) + i) + lane_ % 2, 1);
        grouped(lane_, column_, i, block_) = field_of(group, lane_ / 2, 16);
        const Expr grouped_rows = window_groups * band_rows;
        rest(lane_, column_, i, block_) = sample(top - down - 1 + grouped_rows + i);
        return {{block_threads.checked(), word, fixed_channels},
                steps,
                {{grouped, window_groups}, {rest, 2 * down + 1 - grouped_rows}},
                strip_words + 2 * margin_};
    }

    /// Whether any window of this word is cut by a side of the image, or any of its samples lies outside.
    Expr is_at_side(const Expr& column, const Expr& block) const {
        const Expr first = (first_word(block) + column) * word - output_lead, reach = across * channels();
        return first < reach || first + word > input.row_samples() - reach;
    }

    void define_means(const StripSums& sums) {
        const Expr height = Span(band_of(block_) * band_rows + row_, down, input.height()).length();
        // If the columns did not seem to depend on the row, every thread would work out its addresses and cut
        // widths in advance, and run out of registers.
        const Expr column = column_ + hidden_zero(height);
        const Expr own = (first_word(block_) + column) * word - output_lead + lane_;
        const Expr pixel = pixel_of(clamp(own, 0, input.row_samples() - 1), channels(), get_target());
        const Expr left = select(at_side_ == 0, across, min(across, pixel));
        const Expr right = select(at_side_ == 0, across, min(across, shape_of(input).width - 1 - pixel));
        const auto running = [&](const Expr& pixels) {
            const Expr sample = lane_ + input.lead() - output_lead + pixels * channels();
            return sums.at(sample % word, margin_ + column + sample / word, row_, block_);
        };
        means_(lane_, at_side_, column_, row_, block_) = cast<uint8_t>(
            byte_quotient(cast<int>(running(right) - running(-left - 1)), (left + right + 1) * height));
    }

    /// sum / area to nearest, halves up. Adding 2^23 leaves a float's nearest integer in
    /// its low bits, which is cheaper than a conversion. That is at most 1 too high, and the remainder tells.
    static Expr byte_quotient(const Expr& sum, const Expr& area) {
        // For CUDA this root is one instruction, and an inverse is a subroutine.
        const Expr root = fast_inverse_sqrt(cast<float>(area));
        const Expr total = sum + area / 2, share = root * root;
        const Expr estimate = cast<float>(total) * share + 8388608.0F;
        const Expr near = reinterpret<uint32_t>(estimate) & 0xfff;
        return near - ((cast<uint32_t>(total) - near * cast<uint32_t>(area)) >> 31);
    }

    std::pair<LoopLevel, LoopLevel> write() {
        const Var x("x"), y("y"), plane("plane");
        output(x, y, plane) = undef<uint8_t>();
        output.dim(0).set_min(0).dim(1).set_min(0).dim(2).set_bounds(0, 2);
        output.set_host_alignment(word);
        for (const int dimension : {1, 2}) {
            output.dim(dimension).set_stride(output.dim(dimension).stride() / word * word);
        }

        const int threads = block_threads;
        RDom area({{0, word},
                   {0, 2},
                   {0, detail::strip_thread_columns},
                   {0, threads},
                   {0, band_rows},
                   {0, strips_ * divide_up(output.height(), band_rows)}},
                  "area");
        const RVar lane = area[0], at_side = area[1], turn = area[2], thread = area[3], row = area[4],
                   block = area[5];
        const Expr column = turn * threads + thread, sample = (first_word(block) + column) * word + lane;
        const Expr output_row = band_of(block) * band_rows + row;
        area.where(StripSums::tested_by_each_thread(output_row) < output.height());
        area.where(column < strip_words);
        // Each case has a store of its own, so that a word's means are worked out in one way only. Halide
        // would put this test after that work if it held a promise.
        area.where(select(at_side == 0, !is_at_side(column, block), is_at_side(column, block)));
        // ImageOutput::write says why these are spelled so.
        area.where(at_side == 0 || likely(sample > output_lead - 1));
        area.where(at_side == 0 || likely(sample < output.width()));
        const Expr view_plane = unsafe_promise_clamped(min(output_lead + 1, 1), 0, 1);
        output(sample, output_row, view_plane) = means_(lane, at_side, column, row, block);

        output.update()
            .allow_race_conditions()
            .vectorize(lane)
            .unroll(at_side)
            .gpu_threads(thread)
            .gpu_blocks(block)
            .never_partition_all();
        means_.compute_at(output, at_side)
            .bound(lane_, 0, word)
            .bound_extent(at_side_, 1)
            .bound_extent(column_, 1)
            .bound_extent(row_, 1)
            .bound_extent(block_, 1)
            .unroll(lane_);
        return {LoopLevel(output, row), LoopLevel(output, block)};
    }

    Var lane_{"lane"}, at_side_{"at_side"}, column_{"column"}, row_{"row"}, block_{"block"};
    Expr strips_, margin_;
    Func means_{"means"};
};

}  // namespace bromide::halide

HALIDE_REGISTER_GENERATOR(bromide::halide::RowGroups, row_groups)
HALIDE_REGISTER_GENERATOR(bromide::halide::ByteBlur, byte_blur)
