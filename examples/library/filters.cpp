// filters PHOTO: writes blurred.png, guided.png and smoothed.png to the current folder.

#include <bromide/bromide.h>
#include <bromide/io.h>

#include <iostream>

using namespace bromide;

int main(int argc, char** argv) try {
    if (argc != 2) {
        std::cerr << "usage: filters PHOTO\n";
        return 2;
    }
    const Image<uint8_t> photo = load<uint8_t>(argv[1]);
    save(box_blur(photo, 8), "blurred.png");
    save(guided_filter(photo, photo, 8, 0.01F), "guided.png");

    const Image<float> tensors = estimate_tensors(photo);
    const Smoothed<uint8_t> smoothed = smooth(photo, 4.0, {tensors.view()});
    save(smoothed.image, "smoothed.png");

    std::cout << "smoothing took " << smoothed.report.iterations << " iterations\n";
    return smoothed.report.hit_limit ? 1 : 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
