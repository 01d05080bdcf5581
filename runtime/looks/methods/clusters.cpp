#include "looks/methods/clusters.h"

namespace bromide::detail {

std::vector<Cluster> clustered(const std::vector<Cluster>& points, std::size_t most) {
    std::vector<std::pair<int, int>> cells;
    float total = 0;
    for (const auto& [centre, weight] : points) {
        const Triple place = clamped_to(centre + 512.5F, 0, 1023);
        const int cell =
            static_cast<int>(place[0]) << 20 | static_cast<int>(place[1]) << 10 | static_cast<int>(place[2]);
        cells.emplace_back(cell, cells.size());
        total += weight;
    }
    std::sort(cells.begin(), cells.end());
    std::vector<Cluster> clusters;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (i == 0 || cells[i].first != cells[i - 1].first) {
            clusters.push_back({Triple{}, 0});
        }
        const Cluster& point = points[cells[i].second];
        clusters.back().centre += point.centre * point.weight;
        clusters.back().weight += point.weight;
    }
    for (auto& [centre, weight] : clusters) {
        centre /= weight;
        weight = std::sqrt(weight / total);
    }
    std::stable_sort(clusters.begin(), clusters.end(),
                     [](const auto& a, const auto& b) { return a.weight > b.weight; });
    clusters.resize(std::min(clusters.size(), most));
    return clusters;
}

}  // namespace bromide::detail
