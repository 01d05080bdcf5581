#include <bromide/bromide.h>

#include "array.h"
#include "module.h"

// The package checks the arrays' types before it calls these.

namespace bromide::python {

namespace {

void scan(const Array& image, bool along_rows, bool exclusive, const Array& out) {
    detail::scan(image.view(), image.sample_type(), along_rows ? Axis::x : Axis::y,
                 exclusive ? Scan::exclusive : Scan::inclusive, out.view());
}

void table(const Array& image, bool of_squares, const Array& out) {
    detail::table(image.view(), image.sample_type(), of_squares, out.view(), out.sample_type());
}

void transpose(const Array& image, const Array& out) {
    detail::transpose(image.view(), out.view());
}

void box_blur(const Array& image, int radius, bool has_alpha, const Array& out) {
    detail::box_blur(image.view(), image.sample_type(), radius, out.view(),
                     has_alpha ? Alpha::last : Alpha::none);
}

void guided_filter(const Array& image, const Array& guide, int radius, float epsilon, const Array& out) {
    detail::guided_filter(image.view(), image.sample_type(), guide.view(), guide.sample_type(), radius,
                          epsilon, out.view());
}

/// Returns whether the solver reached its tolerance.
bool smooth(const Array& image, double sigma, float window, float power, double tolerance, int max_iterations,
            bool has_alpha, const Array& out) {
    const detail::RawView view = image.view();
    Image<float> tensors(view.width, view.height, 3, view.device, uninitialized);
    detail::structure_tensors(view, image.sample_type(), {window, has_alpha}, tensors.view().raw());
    diffusion_tensors(tensors, tensors, {power});
    const SmoothOptions solving{tolerance, max_iterations, has_alpha, true};
    return !detail::smooth(view, image.sample_type(), sigma, {tensors}, solving, out.view()).hit_limit;
}

}  // namespace

void bind_primitives(nb::module_& module) {
    module.def("scan", &scan, Unlocked());
    module.def("table", &table, Unlocked());
    module.def("transpose", &transpose, Unlocked());
    module.def("box_blur", &box_blur, Unlocked());
    module.def("guided_filter", &guided_filter, Unlocked());
    module.def("smooth", &smooth, Unlocked());
}

}  // namespace bromide::python
