// Gives the middle of a cv::Mat the look of another, where it lies.

#include <bromide/bromide.h>

#include <iostream>
#include <opencv2/core.hpp>

namespace {

/// The Mat's own pixels, for a region of interest too.
template <class T>
bromide::View<T> view_of(cv::Mat& mat) {
    CV_Assert(mat.dims == 2 && mat.depth() == cv::DataType<T>::depth);
    return bromide::View<T>(mat.ptr<T>(), mat.cols, mat.rows, mat.channels(), mat.step1());
}

}  // namespace

int main() try {
    cv::Mat photo(480, 640, CV_8UC3), look(480, 640, CV_8UC3);
    cv::randu(photo, cv::Scalar::all(0), cv::Scalar::all(64));
    cv::randu(look, cv::Scalar::all(192), cv::Scalar::all(256));

    cv::Mat middle = photo(cv::Rect(100, 100, 301, 200));
    const bromide::View<uint8_t> pixels = view_of<uint8_t>(middle);
    bromide::transfer(pixels, match(histogram(pixels), histogram(view_of<uint8_t>(look))), pixels);

    const int bright = cv::countNonZero(photo.reshape(1) >= 192);
    std::cout << bright << " samples are bright now\n";
    return bright == 301 * 200 * 3 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
