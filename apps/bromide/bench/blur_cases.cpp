#include "bench/case.h"
#include "reference/blur.h"

namespace bromide::bench {

namespace {

template <class T>
Job box_job(const Size& size, const Device& device, int radius, Alpha alpha) {
    const Image<T> image = noise<T>(size);
    const Operand<T> in(image, size.as_region, device), out(size, device);
    return make_job([=] { box_blur(in.view(), radius, out.view(), alpha); }, out,
                    reference::box_blur(image, radius, alpha), std::is_floating_point_v<T> ? 1e-6 : 0, in);
}

/// Peers read the radius from the op's name.
template <class T>
Case box_case(const char* types, const Size& size, int radius, Alpha alpha = Alpha::none) {
    return {
        (alpha == Alpha::last ? "alpha blur r" : "blur r") + std::to_string(radius), types, size,
        [=](const Size& chosen, const Device& device) { return box_job<T>(chosen, device, radius, alpha); }};
}

/// A Job whose 8-bit result is a rounding of `exact`.
Job rounded(Job job, const Operand<uint8_t>& out, Image<double> exact) {
    const auto kept = std::make_shared<Image<double>>(std::move(exact));
    job.error = [=] { return reference::largest_difference(Image<uint8_t>(out.view(), Device()), *kept); };
    job.tolerance = 0.51;
    return job;
}

Job depth_job(const Size& size, const Device& device) {
    const Image<uint8_t> image = noise<uint8_t>(size);
    // Real depth is mostly smooth, and noise would time the cache instead.
    Image<uint8_t> ramp(size.width, size.height);
    reference::for_each_pixel(ramp, [&](int x, int y) {
        ramp(x, y) = static_cast<uint8_t>(256 * (x + y) / (size.width + size.height));
    });
    const Operand<uint8_t> in(image, false, device), depth(ramp, false, device), out(size, device);
    const auto run = [=] { depth_of_field(in.view(), depth.view(), 0.3F, 50, out.view()); };
    return rounded(make_job(run, out, Image<uint8_t>(), 0, in, depth), out,
                   reference::depth_of_field(image, ramp, 0.3F, 50));
}

Job guided_job(const Size& size, const Device& device) {
    const Image<uint8_t> image = noise<uint8_t>(size), grey = noise<uint8_t>({size.width, size.height}, 2);
    const Operand<uint8_t> in(image, size.as_region, device), guide(grey, size.as_region, device),
        out(size, device);
    const auto run = [=] { guided_filter(in.view(), guide.view(), 16, 0.01F, out.view()); };
    return rounded(make_job(run, out, Image<uint8_t>(), 0, in, guide), out,
                   reference::guided_filter(image, grey, 16, 0.01F));
}

Job statistics_job(const Size& size, const Device& device) {
    const Image<uint8_t> image = noise<uint8_t>(size);
    const Operand<uint8_t> in(image, size.as_region, device);
    const Operand<float> mean(size, device), variance(size, device);
    Job job = make_job([=] { local_statistics(in.view(), 16, mean.view(), variance.view()); }, variance,
                       reference::local_statistics(image, 16).variance, 1e-6, in);
    job.bytes += mean.bytes();
    return job;
}

}  // namespace

void add_blur_cases(const Sizes& sizes, std::vector<Case>& cases) {
    const Size grey{sizes.photo.width, sizes.photo.height}, rgba{grey.width, grey.height, 4};
    for (const Size& size : {sizes.photo, grey}) {
        for (const int radius : {2, 50, 500}) {
            cases.push_back(box_case<uint8_t>("u8", size, radius));
        }
    }
    // The host's sums have 16 bits up to radius 7. On a large GPU, a window of radius 22 is the last that
    // starts without groups of rows, and one of 679 the last that fits a strip.
    for (const int radius : {1, 5, 7, 8, 22, 679, 680}) {
        cases.push_back(box_case<uint8_t>("u8", sizes.photo, radius));
    }
    const Size odd_photo{grey.width - 1, grey.height - 1, 3, true};
    for (const Size& size : {odd_photo, sizes.frame}) {
        cases.push_back(box_case<uint8_t>("u8", size, 2));
    }
    for (const Size& size : {rgba, sizes.region, sizes.frame}) {
        cases.push_back(box_case<uint8_t>("u8", size, 50));
    }
    cases.push_back(box_case<uint16_t>("u16", sizes.photo, 50));
    cases.push_back(box_case<float>("f32", sizes.photo, 50));
    cases.push_back(box_case<uint8_t>("u8", rgba, 50, Alpha::last));
    cases.push_back({"depth of field r50", "u8", sizes.photo, depth_job});
    for (const Size& size : {grey, odd_photo}) {
        cases.push_back({"statistics r16", "u8", size, statistics_job});
    }
    for (const Size& size : {sizes.photo, odd_photo}) {
        cases.push_back({"guided r16", "u8", size, guided_job});
    }
}

}  // namespace bromide::bench
