#include "bench/case.h"
#include "reference/primitives.h"

namespace bromide::bench {

namespace {

/// Looser than the documented bounds, which the tests check.
template <class T>
constexpr double sum_tolerance = std::is_same_v<T, float>    ? 1e-4
                                 : std::is_same_v<T, double> ? 1e-12
                                                             : 0;

template <class T>
Job add_job(const Size& size, const Device& device) {
    const Image<T> a = noise<T>(size), b = noise<T>(size, 2);
    const Operand<T> first(a, size.as_region, device), second(b, size.as_region, device), out(size, device);
    return make_job([=] { add(first.view(), second.view(), out.view()); }, out, reference::add(a, b), 0,
                    first, second);
}

/// What a pass over this much memory costs, launch included.
Job copy_job(const Size& size, const Device& device) {
    Image<uint8_t> image = noise<uint8_t>(size);
    const Operand<uint8_t> in(image, size.as_region, device), out(size, device);
    return make_job([=] { copy(in.view(), out.view()); }, out, std::move(image), 0, in);
}

template <class T>
Job transpose_job(const Size& size, const Device& device) {
    const Image<T> image = noise<T>(size);
    const Operand<T> in(image, size.as_region, device),
        out({size.height, size.width, size.channels, size.as_region}, device);
    return make_job([=] { transpose(in.view(), out.view()); }, out, reference::transpose(image), 0, in);
}

template <class T, Axis Along>
Job scan_job(const Size& size, const Device& device) {
    const Image<T> image = noise<T>(size);
    const Operand<T> in(image, size.as_region, device), out(size, device);
    return make_job([=] { scan(in.view(), out.view(), Along); }, out,
                    reference::scan(image, Along, Scan::inclusive), sum_tolerance<T>, in);
}

template <class T, class Sum>
Job table_job(const Size& size, const Device& device) {
    const Image<T> image = noise<T>(size);
    const Operand<T> in(image, size.as_region, device);
    const Operand<Sum> out({size.width + 1, size.height + 1, size.channels, size.as_region}, device);
    return make_job([=] { summed_area_table(in.view(), out.view()); }, out,
                    reference::summed_area_table<Sum>(image), sum_tolerance<Sum>, in);
}

}  // namespace

void add_primitive_cases(const Sizes& sizes, std::vector<Case>& cases) {
    const auto add = [&](const char* op, const char* types, auto job, std::initializer_list<Size> shapes) {
        for (const Size& size : shapes) {
            cases.push_back({op, types, size, job});
        }
    };
    const Size aligned = sizes.aligned;
    const std::initializer_list<Size> all = {aligned, sizes.photo, sizes.ragged, sizes.region, sizes.frame};
    const int count = aligned.width * aligned.height;
    const Size vector{count, 1};

    add("table", "u8>u32", table_job<uint8_t, uint32_t>, all);
    add("table", "u8>u32", table_job<uint8_t, uint32_t>,
        {{sizes.photo.width, sizes.photo.height, 4}, sizes.tenfold});
    add("table", "u8>u64", table_job<uint8_t, uint64_t>, {aligned, sizes.photo});
    add("table", "u16>u64", table_job<uint16_t, uint64_t>, {aligned});
    add("table", "f32>f32", table_job<float, float>, {aligned});
    add("table", "f32>f64", table_job<float, double>, {aligned});

    add("scan-x", "u32", scan_job<uint32_t, Axis::x>,
        {vector,
         {4 * count, 1},
         {count - 1, 1, 1, true},
         {500, count / 500},
         {100, count / 100},
         {4, count / 4}});
    add("scan-x", "u32", scan_job<uint32_t, Axis::x>, all);
    add("scan-x", "u64", scan_job<uint64_t, Axis::x>, {vector});
    add("scan-x", "f32", scan_job<float, Axis::x>, {vector});
    add("scan-x", "f64", scan_job<double, Axis::x>, {vector});
    add("scan-y", "u32", scan_job<uint32_t, Axis::y>,
        {aligned, sizes.photo, {16, count / 16}, {4, count / 4}});

    add("transpose", "f32", transpose_job<float>, all);
    add("transpose", "f32", transpose_job<float>, {sizes.tenfold});
    add("transpose", "u8", transpose_job<uint8_t>, all);
    add("transpose", "u16", transpose_job<uint16_t>, {aligned, sizes.photo});
    add("transpose", "f64", transpose_job<double>, {aligned});

    add("add", "f32", add_job<float>, all);
    add("add", "u8", add_job<uint8_t>, {sizes.photo, sizes.region});
    add("add", "u16", add_job<uint16_t>, {aligned});
    add("add", "f64", add_job<double>, {aligned});

    add("copy", "u8", copy_job, {aligned, sizes.frame});
}

}  // namespace bromide::bench
