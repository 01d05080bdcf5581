#pragma once

#include <vector>

namespace bromide::detail {

/// Makes `values` the nearest, by `weights`, that rise no faster than `line(i)` does. That asks the values
/// minus the line never to rise, so neighbours that break the rule are pooled until none does.
template <class Weights, class Line>
void limit_rises(std::vector<float>& values, const Weights& weights, const Line& line) {
    struct Run {
        double mean;
        double weight;
        std::size_t end;
    };
    std::vector<Run> runs;
    for (std::size_t i = 0; i < values.size(); ++i) {
        Run run{values[i] - line(i), static_cast<double>(weights[i]) + 1e-9, i + 1};
        for (; !runs.empty() && runs.back().mean < run.mean; runs.pop_back()) {
            run.weight += runs.back().weight;
            run.mean += (runs.back().mean - run.mean) * runs.back().weight / run.weight;
        }
        runs.push_back(run);
    }
    std::size_t i = 0;
    for (const Run& run : runs) {
        for (; i < run.end; ++i) {
            values[i] = static_cast<float>(run.mean + line(i));
        }
    }
}

}  // namespace bromide::detail
