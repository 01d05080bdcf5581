#include "bench/case.h"
#include "reference/looks.h"

namespace bromide::bench {

namespace {

/// For peers. Each row holds the nodes that differ only in red.
Image<float> as_image(const ColourGrid& grid) {
    Image<float> image(grid.size, grid.size * grid.size, 3);
    float* next = image.data();
    for (const Colour& node : grid.nodes) {
        next = std::copy(node.begin(), node.end(), next);
    }
    return image;
}

/// Neighbouring pixels of a photo read the same few nodes. Noise is the worst case.
template <class T, bool OnNoise>
Job lut_job(const Size& size, const Device& device) {
    const Image<T> image =
        OnNoise ? noise<T>(size) : reference::scenery<T>(size.width, size.height, size.channels, 1);
    const Look look{{}, reference::twisted_grid(33, 1)};
    const BakedLook<T> baked(look, size.channels, device);
    const Operand<T> in(image, size.as_region, device), out(size, device);
    const Operand<float> nodes(as_image(look.grid), false, device);
    Job job = make_job([in, baked, out, nodes] { apply_look(in.view(), baked, out.view()); }, out,
                       reference::apply_look(image, look), 0, in);
    job.inputs.push_back(nodes.for_peers());
    job.tolerance = std::is_integral_v<T> ? 1 : 1e-5;
    return job;
}

}  // namespace

void add_look_cases(const Sizes& sizes, std::vector<Case>& cases) {
    const Size photo = sizes.photo;
    for (const Size& size :
         {photo, {photo.width, photo.height, 4}, {photo.width, photo.height, 3, true}, sizes.frame}) {
        cases.push_back({"lut33", "u8", size, lut_job<uint8_t, false>});
    }
    cases.push_back({"lut33", "u16", photo, lut_job<uint16_t, false>});
    cases.push_back({"lut33", "f32", photo, lut_job<float, false>});
    cases.push_back({"lut33 on noise", "u8", photo, lut_job<uint8_t, true>});
}

}  // namespace bromide::bench
