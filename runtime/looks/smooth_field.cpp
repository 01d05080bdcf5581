#include "looks/smooth_field.h"

namespace bromide::detail {

namespace {

Tetrahedron corners_of(const Colour& colour, int size) {
    const auto last = static_cast<float>(size - 1);
    return {{colour[0] * last, colour[1] * last, colour[2] * last}, size};
}

void add_scaled(Shift& sum, float scale, const Shift& term) {
    for (int c = 0; c < 4; ++c) {
        sum[c] += scale * term[c];
    }
}

float dot(const std::vector<Shift>& a, const std::vector<Shift>& b) {
    Shift sum{};
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (int c = 0; c < 4; ++c) {
            sum[c] += a[i][c] * b[i][c];
        }
    }
    return sum[0] + sum[1] + sum[2];
}

}  // namespace

SmoothField::SmoothField(std::vector<Colour> colours, std::vector<float> weights, int size, float stiffness)
    : colours_(std::move(colours)),
      weights_(std::move(weights)),
      size_(size),
      stiffness_(stiffness),
      nodes_(static_cast<std::size_t>(size) * size * size) {
    place_colours();
}

void SmoothField::place_colours() {
    corners_.clear();
    inverse_diagonal_.assign(nodes_.size(), 6 * edge_weight());
    for (std::size_t i = 0; i < colours_.size(); ++i) {
        const Tetrahedron& corners = corners_.emplace_back(corners_of(colours_[i], size_));
        for (int k = 0; k < 4; ++k) {
            inverse_diagonal_[corners.nodes[k]] += weights_[i] * corners.weights[k] * corners.weights[k];
        }
    }
    for (float& value : inverse_diagonal_) {
        value = 1 / value;
    }
}

void SmoothField::refine() {
    const int finer = 2 * size_ - 1;
    std::vector<Shift> nodes;
    for (const Colour& colour : ColourGrid::identity(finer).nodes) {
        nodes.push_back(corners_of(colour, size_).blend(nodes_));
    }
    nodes_ = std::move(nodes);
    size_ = finer;
    place_colours();
}

void SmoothField::scatter(std::size_t i, const Shift& shift, std::vector<Shift>& sums) const {
    for (int k = 0; k < 4; ++k) {
        add_scaled(sums[corners_[i].nodes[k]], weights_[i] * corners_[i].weights[k], shift);
    }
}

/// By the matrix of the normal equations.
void SmoothField::multiply(const std::vector<Shift>& field, std::vector<Shift>& product) const {
    const float edge = edge_weight();
    const int plane = size_ * size_, last = size_ - 1;
    for (int b = 0, node = 0; b <= last; ++b) {
        for (int g = 0; g <= last; ++g) {
            // A node stands in for a neighbour that it lacks, and so adds nothing.
            const int south = g > 0 ? size_ : 0, north = g < last ? size_ : 0;
            const int below = b > 0 ? plane : 0, above = b < last ? plane : 0;
            for (int r = 0; r <= last; ++r, ++node) {
                const int west = r > 0 ? 1 : 0, east = r < last ? 1 : 0;
                Shift sum{};
                for (int neighbour : {-west, east, -south, north, -below, above}) {
                    add_scaled(sum, -edge, field[node + neighbour]);
                }
                add_scaled(sum, 6 * edge, field[node]);
                product[node] = sum;
            }
        }
    }
    for (std::size_t i = 0; i < corners_.size(); ++i) {
        scatter(i, corners_[i].blend(field), product);
    }
}

void SmoothField::approach(const std::vector<Shift>& wanted, int steps) {
    const std::size_t count = nodes_.size();
    std::vector<Shift> residual(count), product(count), scaled(count), direction(count);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        scatter(i, wanted[i], residual);
    }
    multiply(nodes_, product);
    float length = 1, previous = 1;
    for (int step = 0; step < steps; ++step) {
        for (std::size_t node = 0; node < count; ++node) {
            add_scaled(residual[node], -length, product[node]);
            scaled[node] = {};
            add_scaled(scaled[node], inverse_diagonal_[node], residual[node]);
        }
        const float remaining = dot(residual, scaled);
        for (std::size_t node = 0; node < count; ++node) {
            add_scaled(scaled[node], remaining / previous, direction[node]);
        }
        direction.swap(scaled);
        multiply(direction, product);
        const float curvature = dot(direction, product);
        if (!(remaining > 1e-14F && curvature > 0)) {
            return;
        }
        length = remaining / curvature;
        previous = remaining;
        for (std::size_t node = 0; node < count; ++node) {
            add_scaled(nodes_[node], length, direction[node]);
        }
    }
}

}  // namespace bromide::detail
