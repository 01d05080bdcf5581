#include "ops/solver.h"

#include <cmath>
#include <utility>

#include "pipeline_call.h"
#include "pipelines/cell_weights.h"
#include "pipelines/solver_pass.h"
#include "pipelines/solver_scalars.h"

namespace bromide::detail {

namespace {

using solver::Scalars;

constexpr int scalar_count = sizeof(Scalars) / sizeof(float);

RawView view_of(Scalars& scalars) {
    return RawView::borrow(&scalars, scalar_count, 1, 1, scalar_count, sizeof(float));
}

/// A pass's dot products as it writes them, without gaps: a row for each row of tiles.
RawView dots_by_tile(const RawView& image, void* memory) {
    const bool on_host = image.device.backend() == Backend::host;
    RawView dots = image;
    dots.memory = memory;
    dots.width = solver::dot_count * (on_host ? 1 : (image.width - 1) / solver::gpu_tile_width + 1);
    dots.height = on_host ? image.height : (image.height - 1) / solver::gpu_tile_height + 1;
    dots.row_stride = dots.width;
    return dots;
}

Plane room_for_dots(const RawView& image) {
    const RawView dots = dots_by_tile(image, nullptr);
    return {dots.width * dots.height, 1, image.device};
}

}  // namespace

Diffusion::Diffusion(const RawView& model, double factor, const DiffusionField& field) {
    // The pipeline repeats a tensor's edges, so one pixel serves as a constant field.
    Planes tensors;
    if (field.tensors) {
        tensors = split_planes(field.tensors->raw());
    } else {
        for (const float entry : {1.0F, 0.0F, 1.0F}) {
            tensors.push_back(Plane::filled(model.region({0, 0, 1, 1}), entry));
        }
    }
    const Plane scale =
        field.scale ? split_plane(field.scale->raw(), SampleType::float32, 0) : Plane::filled(model, 1);

    for (int entry = 0; entry < 3; ++entry) {
        weights_.emplace_back(model.width + 1, model.height + 1, model.device);
    }
    plane_call("cell_weights", model.device)
        .whole_input("d11", tensors[0])
        .whole_input("d12", tensors[1])
        .whole_input("d22", tensors[2])
        .whole_input("scale", scale)
        .scalar("factor", static_cast<float>(factor))
        .whole_output("weights.0", weights_[0])
        .whole_output("weights.1", weights_[1])
        .whole_output("weights.2", weights_[2])
        .run();
}

Plane Diffusion::apply(Plane u) const {
    Solver::Vectors vectors(std::move(u));
    vectors.set_scalars({});
    vectors.pass(*this);
    return std::move(vectors.q);
}

Solver::Vectors::Vectors(Plane u)
    : v(std::move(u)),
      p(Plane::like(v)),
      q(Plane::like(v)),
      last_p(Plane::like(v)),
      next_p(Plane::like(v)),
      next_q(Plane::like(v)),
      scalars(scalar_count, 1, v.view().device),
      next_scalars(Plane::like(scalars)),
      dots(room_for_dots(v)) {}

void Solver::Vectors::set_scalars(Scalars values) const {
    copy(view_of(values), scalars);
}

void Solver::Vectors::pass(const Diffusion& k) {
    const Device& device = v.view().device;
    // The first pass starts from p = v, and the first two leave v's values as they are. So v can stand in for
    // the vectors that do not exist yet, whose factors are 0.
    plane_call("solver_pass", device)
        .whole_input("scalars", scalars)
        .whole_input("falling", k.weights()[0])
        .whole_input("mixed", k.weights()[1])
        .whole_input("rising", k.weights()[2])
        .whole_input("v", v)
        .whole_input("p", passes > 0 ? p : v)
        .whole_input("q", passes > 0 ? q : v)
        .whole_input("last_p", passes > 1 ? last_p : v)
        .whole_output("vectors.0", v)
        .whole_output("vectors.1", next_p)
        .whole_output("vectors.2", next_q)
        .whole_output("dots", dots_by_tile(v, dots.view().memory))
        .run();
    plane_call("solver_scalars", device)
        .whole_input("dots", dots)
        .whole_input("last", scalars)
        .whole_output("next", next_scalars)
        .run();

    std::swap(last_p, p);
    std::swap(p, next_p);
    std::swap(q, next_q);
    std::swap(scalars, next_scalars);
    ++passes;
}

Solver::Solver(const Diffusion& k, Plane u) : k_(k), vectors_(std::move(u)) {
    // One pass gives r = p = u and q = (I + K) u. The next gives their difference, the first residual.
    Scalars start{};
    start.identity = 1;
    vectors_.set_scalars(start);
    iterate();
    u_dot_u_ = latest_.r_dot_r;

    start.alpha = 1;
    vectors_.set_scalars(start);
    iterate();
}

void Solver::iterate() {
    vectors_.pass(k_);
    copy(vectors_.scalars, view_of(latest_));
}

double Solver::residual() const {
    return latest_.r_dot_r == 0 ? 0 : std::sqrt(latest_.r_dot_r / u_dot_u_);
}

bool Solver::can_iterate() const {
    return latest_.p_dot_q > 0 && std::isfinite(latest_.p_dot_q + latest_.alpha + latest_.beta);
}

}  // namespace bromide::detail
