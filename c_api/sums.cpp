#include <bromide/add.h>
#include <bromide/scan.h>
#include <bromide/table.h>
#include <bromide/transpose.h>

#include "arguments.h"
#include "descriptions.h"
#include "status.h"

using namespace bromide;
using namespace bromide::c_api;

namespace {

using Type = SampleType;

/// The rule that <bromide/table.h> checks when it is compiled.
Samples table_for(SampleType samples, const bromide_pixels* out) {
    if (samples == Type::float32) {
        return output_samples(out, "out", {Type::float32, Type::float64});
    }
    if (samples == Type::uint16) {
        return output_samples(out, "out", {Type::uint64, Type::int64});
    }
    return output_samples(out, "out", {Type::uint32, Type::int32, Type::uint64, Type::int64});
}

}  // namespace

bromide_status bromide_add(const bromide_pixels* first, const bromide_pixels* second,
                           const bromide_pixels* out) {
    return guarded([&] {
        const Samples in = input_samples(first, "first",
                                         {Type::uint8, Type::uint16, Type::uint32, Type::int32, Type::uint64,
                                          Type::int64, Type::float32, Type::float64});
        detail::add(in.view, input_samples(second, "second", {in.type()}).view, in.type(),
                    output_like(in, out));
    });
}

bromide_status bromide_transpose(const bromide_pixels* pixels, const bromide_pixels* out) {
    return guarded([&] {
        const Samples in = input_samples(pixels, "pixels");
        detail::transpose(in.view, output_like(in, out));
    });
}

bromide_status bromide_scan(const bromide_pixels* pixels, bromide_axis axis, int exclusive,
                            const bromide_pixels* out) {
    return guarded([&] {
        const Samples in = input_samples(
            pixels, "pixels",
            {Type::uint32, Type::int32, Type::uint64, Type::int64, Type::float32, Type::float64});
        detail::scan(in.view, in.type(), axis_of(axis), exclusive != 0 ? Scan::exclusive : Scan::inclusive,
                     output_like(in, out));
    });
}

bromide_status bromide_summed_area_table(const bromide_pixels* pixels, int of_squares,
                                         const bromide_pixels* out) {
    return guarded([&] {
        const Samples in = input_samples(
            pixels, "pixels", {Type::uint8, Type::uint16, Type::uint32, Type::int32, Type::float32});
        const Samples table = table_for(in.type(), out);
        detail::table(in.view, in.type(), of_squares != 0, table.view, table.type());
    });
}
