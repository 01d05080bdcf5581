#include "bench/case.h"
#include "ops/solver.h"
#include "reference/smoothing.h"

namespace bromide::bench {

namespace {

/// With this sigma the solve is still far from its end after all the iterations that are timed.
constexpr double sigma = 100;

/// A solve that is under way. Each run takes it one iteration further, stopping test included.
struct Solve {
    Solve(const Size& size, const Device& device)
        : image(noise<float>(size)),
          tensors(reference::noise_tensors(size.width, size.height, 2)),
          placed(image.to(device)),
          k(placed.view().raw(), sigma * sigma / 2, {tensors.to(device)}) {}

    void restart() {
        solver = std::make_unique<detail::Solver>(
            k, detail::split_plane(placed.view().raw(), SampleType::float32, 0));
        // The check then covers an iteration in which every term of the recurrence counts.
        solver->iterate();
        solver->iterate();
    }

    double error_after_three() const {
        const Image<float> actual(View<const float>(solver->solution().view()), Device());
        return reference::largest_difference(actual, reference::smooth(image, sigma, {tensors}, 0, 3));
    }

    Image<float> image, tensors, placed;
    detail::Diffusion k;
    std::unique_ptr<detail::Solver> solver;
};

Job iteration_job(const Size& size, const Device& device) {
    const auto solve = std::make_shared<Solve>(size, device);
    Job job{};
    job.run = [solve] { solve->solver->iterate(); };
    job.spoil = [solve] { solve->restart(); };
    job.error = [solve] { return solve->error_after_three(); };
    job.tolerance = 1e-5;
    // The solution, the residual and the direction, each read and written, and a tensor's three entries.
    job.bytes = (3 * 2 + 3) * sizeof(float) * size.width * size.height;
    return job;
}

}  // namespace

void add_smooth_cases(const Sizes& sizes, std::vector<Case>& cases) {
    for (const Size& size : {sizes.photo, sizes.frame}) {
        cases.push_back({"solver-iteration", "f32", {size.width, size.height}, iteration_job});
    }
}

}  // namespace bromide::bench
