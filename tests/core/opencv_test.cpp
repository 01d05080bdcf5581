#include "support/catch.h"

#ifndef BROMIDE_HAVE_OPENCV

TEST_CASE("tables equal OpenCV's") {
    bromide::test::skip("OpenCV was not found");
}

#else

#include <bromide/bromide.h>

#include <opencv2/imgproc.hpp>

#include "reference/difference.h"
#include "reference/noise.h"

using namespace bromide;
using reference::largest_difference;

namespace {

template <class T>
cv::Mat wrap(Image<T>& image) {
    return {image.height(), image.width(), CV_MAKETYPE(cv::DataType<T>::depth, image.channels()),
            image.data()};
}

}  // namespace

TEST_CASE("tables equal OpenCV's") {
    const int channels = GENERATE(1, 2, 3, 4);
    Image<uint8_t> bytes = reference::noise<uint8_t>(1001, 333, channels, 1);
    Image<uint16_t> words = reference::noise<uint16_t>(1001, 333, channels, 2);
    Image<float> floats = reference::noise<float>(1001, 333, channels, 3);
    Image<int32_t> narrow(1002, 334, channels);
    Image<double> sums(1002, 334, channels), squares(1002, 334, channels);

    cv::integral(wrap(bytes), wrap(narrow), wrap(squares), CV_32S, CV_64F);
    CHECK(largest_difference(summed_area_table<int32_t>(bytes), narrow) == 0);
    CHECK(largest_difference(summed_area_table_of_squares(bytes), squares) == 0);

    cv::integral(wrap(words), wrap(sums), wrap(squares), CV_64F, CV_64F);
    CHECK(largest_difference(summed_area_table(words), sums) == 0);
    CHECK(largest_difference(summed_area_table_of_squares(words), squares) == 0);

    cv::integral(wrap(floats), wrap(sums), CV_64F);
    CHECK(largest_difference(summed_area_table(floats), sums, 1) < 1e-13);
}

#endif
