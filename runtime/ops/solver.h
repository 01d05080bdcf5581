#pragma once

#include <bromide/detail/pipeline_constants.h>
#include <bromide/smooth.h>

#include "ops/planes.h"

namespace bromide::detail {

/// The operator K: a factor and a checked field, in the form that the solver reads.
class Diffusion {
public:
    /// For images with the size and device of `model`, which is not empty.
    Diffusion(const RawView& model, double factor, const DiffusionField& field);

    const Planes& weights() const { return weights_; }

    Plane apply(Plane u) const;

private:
    Planes weights_;
};

/// Conjugate gradients on (I + K) v = u, from v = u. `k` must outlive it.
class Solver {
public:
    Solver(const Diffusion& k, Plane u);

    /// Makes one iteration, and waits for its stopping test. Only while `can_iterate`.
    void iterate();

    /// |r| / |u|
    double residual() const;

    /// False once the residual is 0, or when I + K has shown itself not to be positive definite.
    bool can_iterate() const;

    const Plane& solution() const { return vectors_.v; }
    Plane take_solution() && { return std::move(vectors_.v); }

private:
    friend class Diffusion;

    /// What a pass reads, and room for what it writes.
    struct Vectors {
        explicit Vectors(Plane u);

        void set_scalars(solver::Scalars values) const;
        void pass(const Diffusion& k);

        Plane v, p, q, last_p, next_p, next_q, scalars, next_scalars, dots;
        int passes = 0;
    };

    const Diffusion& k_;
    Vectors vectors_;
    solver::Scalars latest_{};
    double u_dot_u_ = 0;
};

}  // namespace bromide::detail
