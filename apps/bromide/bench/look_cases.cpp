#include "bench/case.h"
#include "reference/looks.h"

namespace bromide::bench {

namespace {

/// Neighbouring pixels of a photo read the same few nodes. Noise is the worst case.
template <class T, bool OnNoise>
Job lut_job(const Size& size, const Device& device) {
    const Image<T> image =
        OnNoise ? noise<T>(size) : reference::scenery<T>(size.width, size.height, size.channels, 1);
    const Look look{{}, reference::twisted_grid(33, 1)};
    const BakedLook<T> baked(look, size.channels, device);
    const Operand<T> in(image, size.as_region, device), out(size, device);
    Job job = make_job([=] { apply_look(in.view(), baked, out.view()); }, out,
                       reference::apply_look(image, look), 0, in);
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
