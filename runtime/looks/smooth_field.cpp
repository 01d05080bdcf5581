#include "looks/smooth_field.h"

namespace bromide::detail {

namespace {

float sum_of(Triple parts) {
    return parts[0] + parts[1] + parts[2];
}

float dot(const std::vector<Triple>& a, const std::vector<Triple>& b) {
    Triple sum{};
    for (std::size_t i = 0; i < a.size(); ++i) {
        sum += a[i] * b[i];
    }
    return sum_of(sum);
}

}  // namespace

SmoothField::SmoothField(std::vector<Triple> colours, std::vector<float> weights, int size, float stiffness)
    : colours_(std::move(colours)),
      weights_(std::move(weights)),
      size_(size),
      stiffness_(stiffness),
      nodes_(static_cast<std::size_t>(size) * size * size) {
    place_colours();
}

// Many colours share each link, so a step of the solver visits the links and not the colours.
void SmoothField::place_colours() {
    // A tetrahedron's later corners lie one step further along some of the axes: a bit for each.
    const int plane = size_ * size_;
    const std::array offsets{0, 1, size_, size_ + 1, plane, plane + 1, plane + size_, plane + size_ + 1};
    std::vector<float> sums(offsets.size() * nodes_.size());
    corners_.clear();
    for (std::size_t i = 0; i < colours_.size(); ++i) {
        const Triple position = colours_[i] * static_cast<float>(size_ - 1);
        const auto& [nodes, shares] =
            corners_.emplace_back(Colour{position[0], position[1], position[2]}, size_);
        for (int from = 0; from < 4; ++from) {
            for (int to = from; to < 4; ++to) {
                const auto way = std::find(offsets.begin(), offsets.end(), nodes[to] - nodes[from]);
                sums[(way - offsets.begin()) * nodes_.size() + nodes[from]] +=
                    weights_[i] * shares[from] * shares[to];
            }
        }
    }

    links_.clear();
    const float* sum = sums.data();
    for (const int offset : offsets) {
        for (int node = 0; node < plane * size_; ++node, ++sum) {
            if (*sum != 0) {
                // A link counts at both its ends.
                links_.push_back({node, node + offset, offset == 0 ? *sum / 2 : *sum});
            }
        }
    }
    inverse_diagonal_.resize(nodes_.size());
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        inverse_diagonal_[node] = 1 / (6 * edge_weight() + sums[node]);
    }
}

std::vector<Triple> SmoothField::shifted_colours() const {
    std::vector<Triple> shifted = colours_;
    for (std::size_t i = 0; i < shifted.size(); ++i) {
        shifted[i] += corners_[i].blend([&](int node) { return nodes_[node]; });
    }
    return shifted;
}

// A new node is halfway along an edge of the tetrahedra.
void SmoothField::refine() {
    const int finer = 2 * size_ - 1;
    const auto at = [&](int r, int g, int b) { return nodes_[r / 2 + size_ * (g / 2 + size_ * (b / 2))]; };
    std::vector<Triple> nodes;
    nodes.reserve(static_cast<std::size_t>(finer) * finer * finer);
    for (int b = 0; b < finer; ++b) {
        for (int g = 0; g < finer; ++g) {
            for (int r = 0; r < finer; ++r) {
                nodes.push_back((at(r, g, b) + at(r + 1, g + 1, b + 1)) / 2);
            }
        }
    }
    nodes_ = std::move(nodes);
    size_ = finer;
    place_colours();
}

/// By the matrix of the normal equations.
void SmoothField::multiply(const std::vector<Triple>& field, std::vector<Triple>& product) const {
    const float edge = edge_weight();
    const int plane = size_ * size_, last = size_ - 1;
    const Triple* here = field.data();
    Triple* result = product.data();
    for (int b = 0; b <= last; ++b) {
        for (int g = 0; g <= last; ++g) {
            // A node stands in for a neighbour that it lacks, and so adds nothing.
            const int south = g > 0 ? size_ : 0, north = g < last ? size_ : 0;
            const int below = b > 0 ? plane : 0, above = b < last ? plane : 0;
            for (int r = 0; r <= last; ++r, ++here) {
                const int west = r > 0 ? 1 : 0, east = r < last ? 1 : 0;
                *result++ = edge * (6 * *here - (here[-west] + here[east]) - (here[-south] + here[north]) -
                                    (here[-below] + here[above]));
            }
        }
    }
    for (const auto [first, second, weight] : links_) {
        product[first] += weight * field[second];
        product[second] += weight * field[first];
    }
}

void SmoothField::approach(const std::vector<Triple>& wanted, int steps) {
    const std::size_t count = nodes_.size();
    std::vector<Triple> residual(count), product(count), direction(count);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        const Triple pull = weights_[i] * (wanted[i] - colours_[i]);
        for (int k = 0; k < 4; ++k) {
            residual[corners_[i].nodes[k]] += corners_[i].weights[k] * pull;
        }
    }
    multiply(nodes_, product);
    float length = 1, previous = 1;
    for (int step = 0; step < steps; ++step) {
        Triple squares{};
        for (std::size_t node = 0; node < count; ++node) {
            residual[node] -= length * product[node];
            squares += inverse_diagonal_[node] * residual[node] * residual[node];
        }
        const float remaining = sum_of(squares), kept = remaining / previous;
        for (std::size_t node = 0; node < count; ++node) {
            direction[node] = inverse_diagonal_[node] * residual[node] + kept * direction[node];
        }
        multiply(direction, product);
        const float curvature = dot(direction, product);
        if (!(remaining > 1e-14F && curvature > 0)) {
            return;
        }
        length = remaining / curvature;
        previous = remaining;
        for (std::size_t node = 0; node < count; ++node) {
            nodes_[node] += length * direction[node];
        }
    }
}

}  // namespace bromide::detail
