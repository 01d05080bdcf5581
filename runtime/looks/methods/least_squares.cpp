#include "looks/methods/least_squares.h"

namespace bromide::detail {

// By Cholesky's factors.
std::vector<Triple> LeastSquares::solve() const {
    const int n = count_;
    std::vector<Triple> solution(n);
    std::vector<double> lower(matrix_.size()), values(n);
    for (int lane = 0; lane < 3; ++lane) {
        for (int i = 0; i < n; ++i) {
            values[i] = right_[i][lane];
            for (int j = 0; j <= i; ++j) {
                const double entry = matrix_[i * n + j][lane];
                double rest = entry;
                for (int k = 0; k < j; ++k) {
                    rest -= lower[i * n + k] * lower[j * n + k];
                }
                if (j < i) {
                    lower[i * n + j] = rest / lower[j * n + j];
                    values[i] -= lower[i * n + j] * values[j];
                } else {
                    // A pivot under this holds only rounding.
                    lower[i * n + i] = std::sqrt(std::max(rest, 1e-12 * entry + 1e-20));
                }
            }
            values[i] /= lower[i * n + i];
        }
        for (int i = n - 1; i >= 0; --i) {
            for (int k = i + 1; k < n; ++k) {
                values[i] -= lower[k * n + i] * values[k];
            }
            values[i] /= lower[i * n + i];
            solution[i][lane] = static_cast<float>(values[i]);
        }
    }
    return solution;
}

}  // namespace bromide::detail
