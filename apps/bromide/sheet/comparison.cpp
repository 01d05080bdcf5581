#include "sheet/comparison.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace bromide::app {

namespace {

bool has_alpha(const Image<float>& picture) {
    return picture.channels() % 2 == 0;
}

/// Red, green, blue or alpha, as `component` 0 to 3, of a picture with any number of channels.
float component_of(const Image<float>& picture, int x, int y, int component) {
    if (component == 3) {
        return has_alpha(picture) ? picture(x, y, picture.channels() - 1) : 1;
    }
    return picture(x, y, picture.channels() < 3 ? 0 : component);
}

}  // namespace

double Comparison::psnr() const {
    return -10 * std::log10(mean_squared_error);
}

Comparison compare_pictures(const Image<float>& first, const Image<float>& second) {
    std::vector<int> components =
        first.channels() < 3 && second.channels() < 3 ? std::vector{0} : std::vector{0, 1, 2};
    if (has_alpha(first) || has_alpha(second)) {
        components.push_back(3);
    }
    Comparison result{Image<float>(first.width(), first.height())};
    for (int y = 0; y < first.height(); ++y) {
        for (int x = 0; x < first.width(); ++x) {
            float& largest = result.difference(x, y);
            for (int component : components) {
                const float error =
                    std::fabs(component_of(first, x, y, component) - component_of(second, x, y, component));
                largest = std::max(largest, error);
                result.mean_squared_error += double{error} * error;
            }
            result.largest_error = std::max<double>(result.largest_error, largest);
        }
    }
    result.mean_squared_error /= static_cast<double>(components.size()) * first.width() * first.height();
    return result;
}

}  // namespace bromide::app
