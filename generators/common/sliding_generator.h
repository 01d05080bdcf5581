#pragma once

#include "common/row_sums.h"
#include "common/strip_sums.h"
#include "common/variant_generator.h"

namespace bromide::halide {

/// The base of the filters that sum several terms over each window, and make their results from those sums in
/// the same pass. runtime/ops/sliding.h is the other side.
///
/// The output may be a part of the input: it starts at the input's pixel (`left`, `top`). On a GPU, a block
/// takes one channel of `strip_pixels` pixels in `band_rows` rows. On the host a thread takes a band.
template <class Derived>
class SlidingGenerator : public VariantGenerator<Derived> {
public:
    Halide::GeneratorInput<int> across{"across"};
    Halide::GeneratorInput<int> down{"down"};
    Halide::GeneratorInput<int> left{"left"};
    Halide::GeneratorInput<int> top{"top"};
    Halide::GeneratorInput<int> strip_pixels{"strip_pixels"};
    Halide::GeneratorInput<int> band_rows{"band_rows"};
    BlockThreads block_threads{0};

protected:
    using Values = RowSums::Values;

    /// A sample of the input. `x` counts samples, and on the host it is all that is known of the place.
    struct Site {
        Halide::Expr x, y, pixel, channel;
    };

    struct Filter {
        Shape shape;  ///< The input's.
        Halide::Type sum_type;

        /// The terms of a sample. They are given `seen`, which makes a value 0 above and below the image.
        std::function<Values(const Site&, const std::function<Halide::Expr(const Halide::Expr&)>& seen)>
            terms;

        std::function<Values(const Site&, const Values& sums, const Halide::Expr& area)> results;

        /// On a GPU, a row of the output holds one channel after another, so that a block's stores coalesce.
        bool is_planar = false;
    };

    /// Where an image that `is_planar` has a sample.
    Halide::Expr planar_x(const Site& site, const Halide::Expr& width) const {
        return this->on_gpu() ? site.channel * width + site.pixel : site.x;
    }

    /// Call from configure().
    void declare(Halide::GeneratorOutput<Halide::Buffer<>>& output, const std::vector<Halide::Type>& types) {
        output.set_type(types);
        output.set_dimensions(this->on_gpu() ? 3 : 2);
    }

    /// `lead` is the output's, as in common/image_arguments.h.
    void slide(const Filter& filter, Halide::GeneratorOutput<Halide::Buffer<>>& output,
               const Halide::Expr& lead = 0) {
        const Halide::Var x("x"), y("y"), plane("plane");
        if (this->on_gpu()) {
            Values unset;
            for (const Halide::Type& type : output.types()) {
                unset.push_back(Halide::undef(type));
            }
            output(x, y, plane) = Halide::Tuple(unset);
            slide_on_gpu(filter, output, lead);
        } else {
            slide_on_host(filter, output);
        }
        // The other buffers of a Tuple have the first one's bounds.
        Halide::OutputImageParam first = Halide::Func(output).output_buffers().front();
        first.dim(0).set_min(0).dim(1).set_min(0);
        if (this->on_gpu()) {
            first.dim(2).set_bounds(0, 2);
        }
    }

private:
    void slide_on_host(const Filter& filter, Halide::GeneratorOutput<Halide::Buffer<>>& output) {
        using namespace Halide;
        const Var x("x"), y("y");
        const Shape& shape = filter.shape;
        const auto terms = [&](const Expr& column, const Expr& row) {
            return filter.terms({column, row, {}, {}}, [](const Expr& value) { return value; });
        };
        const Expr reach = clamp(across, 0, shape.width);
        RowSums sums(terms, filter.sum_type, {shape, reach, clamp(down, 0, shape.height), top, band_rows});

        Func widths("widths");
        widths(x) = Span(pixel_of(x, shape.channels, this->get_target()), reach, shape.width).length();
        const Site site{x + left * shape.channels, y + top, {}, {}};
        const Expr area = widths(site.x) * Span(site.y, down, shape.height).length();
        output(x, y) = Tuple(filter.results(site, sums.at(site.x, y), area));

        const int lanes = 2 * this->get_target().natural_vector_size(filter.sum_type);
        sums.schedule(Func(output), lanes);
        widths.compute_root();
    }

    void slide_on_gpu(const Filter& filter, Halide::GeneratorOutput<Halide::Buffer<>>& output,
                      const Halide::Expr& lead) {
        using namespace Halide;
        const Shape& shape = filter.shape;
        const OutputImageParam buffer = Func(output).output_buffers().front();
        const Expr width = (buffer.width() - lead) / shape.channels, height = buffer.height();
        const Expr strips = divide_up(width, strip_pixels);

        // The channels of a strip are neighbouring blocks, so that they share its bytes in the cache.
        const auto site_in = [&](const Expr& block, const Expr& column, const Expr& row) {
            const Expr channel = block % shape.channels, tile = block / shape.channels;
            const Expr pixel = left + tile % strips * strip_pixels + column;
            return Site{pixel * shape.channels + channel, top + tile / strips * band_rows + row, pixel,
                        channel};
        };

        const Var slot("slot"), column("column"), row("row"), block("block");
        int slots = 0;
        const auto term = [&](const Expr& of_row) {
            const Site site = site_in(block, column - across - 1, of_row);
            const Expr pixel = clamp(site.pixel, 0, shape.width - 1), y = clamp(site.y, 0, shape.height - 1);
            const Expr is_inside = cast<uint32_t>(site.y) < cast<uint32_t>(shape.height);
            const Values terms = filter.terms({pixel * shape.channels + site.channel, y, pixel, site.channel},
                                              [&](const Expr& value) { return select(is_inside, value, 0); });
            slots = static_cast<int>(terms.size());
            return cast(filter.sum_type, mux(slot, terms));
        };
        Func steps("steps"), first_window("first_window");
        steps(slot, column, row, block) = term(row + down) - term(row - down - 1);
        first_window(slot, column, row, block) = term(row - down - 1);
        const int usual = filter.sum_type.bytes() > 4 ? detail::wide_strip_threads : detail::strip_threads;
        const int threads =
            checked_choice("block_threads", chosen_or(block_threads, usual), 32, most_block_threads, 32);
        StripSums sums({threads, slots, slots}, steps, {{first_window, 2 * down + 1}},
                       strip_pixels + 2 * across + 1);

        RDom area(0, detail::strip_thread_columns, 0, threads, 0, band_rows, 0,
                  shape.channels * strips * divide_up(height, band_rows), "area");
        const Expr own = area.x * threads + area.y;
        const Site site = site_in(area.w, own, area.z);
        area.where(StripSums::tested_by_each_thread(site.y) < top + height);
        area.where(own < strip_pixels);
        area.where(site.pixel < left + width);
        // Column 0 of the sums lies just before the first pixel's window.
        const Span columns(site.pixel, across, shape.width);
        const Expr origin = site.pixel - own - across;
        Values window;
        for (int i = 0; i < slots; ++i) {
            window.push_back(sums.at(i, columns.end - origin, area.z, area.w) -
                             sums.at(i, columns.begin - origin, area.z, area.w));
        }
        const Expr pixels = columns.length() * Span(site.y, down, shape.height).length();
        const Expr x =
            filter.is_planar ? planar_x(site, width) - left : site.x - left * shape.channels + lead;
        output(x, site.y - top, 1) = Tuple(filter.results(site, window, pixels));

        output.update()
            .allow_race_conditions()
            .unroll(area.x)
            .gpu_threads(area.y)
            .gpu_blocks(area.w)
            .never_partition_all();
        sums.schedule(LoopLevel(output, area.z), LoopLevel(output, area.w));
    }
};

}  // namespace bromide::halide
