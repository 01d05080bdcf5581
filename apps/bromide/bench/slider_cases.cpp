// What an editor's sliders and masks add to the cost of a look.

#include "bench/case.h"
#include "reference/looks.h"

namespace bromide::bench {

namespace {

enum class Control { strength, mask };

Look curves_look() {
    std::vector<TransferFunction> curves(3, {std::vector<float>(256)});
    for (int c = 0; c < 3; ++c) {
        for (int i = 0; i < 256; ++i) {
            curves[c].values[i] = static_cast<float>(std::pow(i / 255.0, 0.7 + 0.3 * c));
        }
    }
    return {curves, {}};
}

/// A grid of size 2 with no twist is an affine map, which is how `linear` stores its matrix.
Look matrix_look() {
    ColourGrid grid = ColourGrid::identity(2);
    for (Colour& node : grid.nodes) {
        const auto [red, green, blue] = node;
        node = {0.8F * red + 0.15F * green, 0.05F + 0.9F * green, 0.1F * red + 0.7F * blue + 0.1F};
    }
    return {{}, grid};
}

Look grid_look() {
    return {{}, reference::twisted_grid(33, 1)};
}

/// Soft stripes, so that no part of the picture is simply in or out.
Image<uint8_t> soft_mask(const Size& size) {
    return reference::scenery<uint8_t>(size.width, size.height, 1, 2);
}

/// Each call has another strength than the one before, so whatever that makes the library bake is timed.
template <class T>
Job slider_job(const Size& size, const Device& device, const Look& given, Control control) {
    const Image<T> image = reference::scenery<T>(size.width, size.height, size.channels, 1);
    const Operand<T> in(image, false, device), out(size, device);
    const PreparedLook look(given);

    ApplyOptions first, on_host;
    first.strength = on_host.strength = 0.6F;
    const Image<uint8_t> mask = soft_mask(size);
    const Operand<uint8_t> mask_there(mask, false, device);
    if (control == Control::mask) {
        first.mask = mask_there.view();
        on_host.mask = mask.view();
    }
    const auto run = [in, out, look, mask_there, first, calls = 0]() mutable {
        ApplyOptions options = first;
        options.strength += 0.01F * static_cast<float>(calls++ % 30);
        apply_look(ConstPixelView(in.view()), look, PixelView(out.view()), options);
    };
    Job job = make_job(run, out, reference::apply_look(image, given, on_host), 0, in);
    job.tolerance = std::is_integral_v<T> ? 1 : 1e-5;
    job.bytes += control == Control::mask ? mask_there.bytes() : 0;
    job.baseline = {"the plain look",
                    [=] { apply_look(ConstPixelView(in.view()), look, PixelView(out.view())); }};
    return job;
}

template <class T>
void add_sliders(const Size& size, const char* type, std::vector<Case>& cases) {
    for (const auto& [name, look] :
         {std::pair{"curves", &curves_look}, {"matrix", &matrix_look}, {"grid", &grid_look}}) {
        for (const Control control : {Control::strength, Control::mask}) {
            cases.push_back({std::string(control == Control::mask ? "mask " : "strength ") + name, type, size,
                             [make_look = look, control](const Size& shape, const Device& device) {
                                 return slider_job<T>(shape, device, make_look(), control);
                             }});
        }
    }
}

}  // namespace

void add_slider_cases(const Sizes& sizes, std::vector<Case>& cases) {
    add_sliders<uint8_t>(sizes.photo, "u8", cases);
    add_sliders<uint16_t>(sizes.photo, "u16", cases);
    add_sliders<float>(sizes.photo, "f32", cases);
}

}  // namespace bromide::bench
