#pragma once

#include <bromide/copy.h>
#include <bromide/image.h>
#include <bromide/sample_type.h>

// Summed-area tables. The table of a W x H image is (W + 1) x (H + 1), and table(x, y, c) is the sum of
// image(i, j, c) for i < x and j < y. Images have 1 to 4 channels.
//
//   samples          sums
//   uint8            32- or 64-bit integers
//   uint16           64-bit integers
//   int32, uint32    32- or 64-bit integers
//   float            float or double
//
// Integer sums wrap, and a box sum is still exact while the box's own sum fits.

namespace bromide {

/// The sum type that is used when none is named.
template <class T>
using DefaultSum = std::conditional_t<std::is_floating_point_v<T>, double,
                                      std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

namespace detail {

void table(const RawView& image, SampleType type, bool of_squares, const RawView& out, SampleType sum_type);

template <class In, class Out>
void table(const In& image, bool of_squares, Out& out) {
    using T = ElementOf<In>;
    using Sum = ElementOf<Out>;
    static_assert(is_one_of<T, uint8_t, uint16_t, int32_t, uint32_t, float>,
                  "a table takes uint8_t, uint16_t, int32_t, uint32_t or float samples");
    static_assert(std::is_floating_point_v<T> == std::is_floating_point_v<Sum> &&
                      sizeof(Sum) >= (sizeof(T) == 2 ? 8 : 4),
                  "this sum type does not suit the samples");
    table(readable<T>(image), sample_type<T>(), of_squares, writable<Sum>(out), sample_type<Sum>());
}

template <class Sum, class In>
auto new_table(const In& image, bool of_squares) {
    using Chosen = std::conditional_t<std::is_void_v<Sum>, DefaultSum<ElementOf<In>>, Sum>;
    Image<Chosen> out(image.width() + 1, image.height() + 1, image.channels(), image.device(), uninitialized);
    table(image, of_squares, out);
    return out;
}

/// Throws unless `box` lies inside the image that a table of this size was made from.
void require_box_in_table(const RawView& table, const Box& box, int channel);

}  // namespace detail

template <class Sum = void, class In>
auto summed_area_table(const In& image) {
    return detail::new_table<Sum>(image, false);
}

template <class In, class Out>
void summed_area_table(const In& image, Out&& out) {
    detail::table(image, false, out);
}

/// The table of the samples' squares.
template <class Sum = void, class In>
auto summed_area_table_of_squares(const In& image) {
    return detail::new_table<Sum>(image, true);
}

template <class In, class Out>
void summed_area_table_of_squares(const In& image, Out&& out) {
    detail::table(image, true, out);
}

/// The W x H region of a table whose sums include the pixel's own row and column.
template <class Table>
auto inclusive_table(Table& table) {
    return table.region({1, 1, table.width() - 1, table.height() - 1});
}

/// The W x H region of a table whose sums leave them out.
template <class Table>
auto exclusive_table(Table& table) {
    return table.region({0, 0, table.width() - 1, table.height() - 1});
}

/// The sum of the image's samples in `box`. Off the host, each call waits for four small transfers.
template <class Table, class Sum = ElementOf<Table>>
Sum box_sum(const Table& table, const Box& box, int channel = 0) {
    const View<const Sum> sums = table.view();
    detail::require_box_in_table(sums.raw(), box, channel);

    // Integers are combined as unsigned, so that a table that has wrapped still gives the exact sum.
    using Wide = std::conditional_t<std::is_integral_v<Sum>, uint64_t, double>;
    const auto corner = [&](int x, int y) {
        return static_cast<Wide>(sums.device().backend() == Backend::host
                                     ? sums(x, y, channel)
                                     : Image<Sum>(sums.region({x, y, 1, 1}), Device())(0, 0, channel));
    };
    const int right = box.x + box.width, bottom = box.y + box.height;
    return static_cast<Sum>((corner(right, bottom) - corner(box.x, bottom)) -
                            (corner(right, box.y) - corner(box.x, box.y)));
}

}  // namespace bromide
