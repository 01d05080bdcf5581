// The buffers that editors hold: converting them, grading them, and measuring them in tiles.

#include "bench/case.h"
#include "reference/looks.h"

namespace bromide::bench {

namespace {

struct Layout {
    PixelFormat format;
    Arrangement arrangement = Arrangement::interleaved;
};

constexpr Layout rgb8{{SampleType::uint8}}, rgb16{{SampleType::uint16}}, floats{{SampleType::float32}};
constexpr Layout rgba8{{SampleType::uint8, Channels::rgb, AlphaKind::straight}};
constexpr Layout premultiplied_bgra{{SampleType::uint8, Channels::bgr, AlphaKind::premultiplied}};
constexpr Layout half_planes{{SampleType::float16, Channels::rgb, AlphaKind::none, Encoding::linear},
                             Arrangement::planar};

using SharedPixels = std::shared_ptr<PixelBuffer>;

SharedPixels blank(const Size& size, const Layout& layout, const Device& device) {
    return std::make_shared<PixelBuffer>(size.width, size.height, layout.format, device, layout.arrangement);
}

SharedPixels scene(const Size& size, const Layout& layout, const Device& device) {
    SharedPixels pixels = blank(size, layout, device);
    convert(reference::scenery<uint16_t>(size.width, size.height, layout.format.channel_count(), 1), *pixels);
    return pixels;
}

std::size_t bytes_of(const PixelBuffer& pixels) {
    return sample_bytes(pixels.format().type) * pixels.format().channel_count() * pixels.width() *
           pixels.height();
}

/// `plain` gives the right result for some rows of `in`. It is slow, so it checks one row in 61.
template <class Plain>
Job layout_job(std::function<void()> run, const SharedPixels& in, const SharedPixels& out,
               const Plain& plain) {
    Job job;
    job.run = std::move(run);
    job.spoil = [out] { convert(PixelBuffer(out->width(), out->height(), out->format()), *out); };
    job.error = [=] {
        const PixelBuffer given = in->to(Device()), actual = out->to(Device());
        double largest = 0;
        for (int y = given.height() - 1; y >= 0; y -= 61) {
            const Box row{0, y, given.width(), 1};
            largest = std::max(largest,
                               reference::largest_difference(actual.region(row), plain(given.region(row))));
        }
        return largest;
    };
    job.tolerance = 2 * reference::one_step(out->format().type);
    job.bytes = bytes_of(*in) + bytes_of(*out);
    return job;
}

Job convert_job(const Size& size, const Device& device, const Layout& from, const Layout& to) {
    const SharedPixels in = scene(size, from, device), out = blank(size, to, device);
    return layout_job([=] { convert(*in, *out); }, in, out,
                      [to](ConstPixelView rows) { return reference::converted(rows, to.format); });
}

/// `plain` is the layout nearest to `layout` that needs no conversion.
Job grade_job(const Size& size, const Device& device, const Layout& layout, const Layout& plain) {
    // The plain loop does not clip a result before it multiplies it by alpha.
    ColourGrid grid = reference::twisted_grid(33, 1);
    for (Colour& node : grid.nodes) {
        for (float& value : node) {
            value = std::clamp(value, 0.0F, 1.0F);
        }
    }
    const PreparedLook look(Look{{}, grid});
    const auto grading = [&](const SharedPixels& in, const SharedPixels& out) {
        return [=] { apply_look(ConstPixelView(*in), look, out->view()); };
    };
    const SharedPixels in = scene(size, layout, device), out = blank(size, layout, device);
    Job job = layout_job(grading(in, out), in, out,
                         [look](ConstPixelView rows) { return reference::graded(rows, look.look()); });
    job.baseline = {to_string(plain.format), grading(scene(size, plain, device), blank(size, plain, device))};
    return job;
}

Colours measured_in_tiles(ConstPixelView pixels, Method method) {
    constexpr int side = 64;
    ColourAccumulator accumulator(pixels.width(), pixels.height(), method);
    do {
        for (int y = 0; y < pixels.height(); y += side) {
            for (int x = 0; x < pixels.width(); x += side) {
                accumulator.add(pixels.region({x, y, std::min(side, pixels.width() - x),
                                               std::min(side, pixels.height() - y)}),
                                x, y);
            }
        }
    } while (accumulator.next_pass());
    return accumulator.colours();
}

Job tiles_job(const Size& size, const Device& device, Method method) {
    const SharedPixels in = scene(size, floats, device);
    const auto result = std::make_shared<Colours>();
    Job job;
    job.run = [=] { *result = measured_in_tiles(*in, method); };
    job.spoil = [result] { *result = Colours(); };
    job.error = [=] {
        return reference::largest_difference(
            Image<uint64_t>(result->levels.counts(), Device()),
            Image<uint64_t>(measure(ConstPixelView(*in), method).levels.counts(), Device()));
    };
    job.bytes = bytes_of(*in);
    job.baseline = {"the whole picture", [=] { measure(ConstPixelView(*in), method); }};
    return job;
}

/// A Case's `prepare`, from a function that takes more than a size and a device.
template <class Make, class... Extras>
auto with(const Make& make, const Extras&... extras) {
    return
        [=, make = &make](const Size& size, const Device& device) { return make(size, device, extras...); };
}

}  // namespace

void add_layout_cases(const Sizes& sizes, std::vector<Case>& cases) {
    const Size photo = sizes.photo, with_alpha{photo.width, photo.height, 4};
    cases.push_back({"convert", "u8 to f32", photo, with(convert_job, rgb8, floats)});
    cases.push_back({"convert", "u16 to u8", photo, with(convert_job, rgb16, rgb8)});
    cases.push_back(
        {"convert", "premultiplied u8", with_alpha, with(convert_job, premultiplied_bgra, rgba8)});
    cases.push_back({"convert", "linear f16 to f32", photo, with(convert_job, half_planes, floats)});
    cases.push_back({"grade", "premultiplied u8", with_alpha, with(grade_job, premultiplied_bgra, rgba8)});
    cases.push_back({"grade", "linear f16 planes", photo, with(grade_job, half_planes, floats)});

    const Size small{photo.width / 3, photo.height * 3 / 8, 3};
    cases.push_back({"tiles of histogram", "f32", small, with(tiles_job, Method::histogram)});
    cases.push_back({"tiles of distribution", "f32", small, with(tiles_job, Method::distribution)});
}

}  // namespace bromide::bench
