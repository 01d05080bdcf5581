#include <bromide/halide/block.h>

#include <stdexcept>
#include <utility>

namespace bromide::halide {

using namespace Halide;

Consumer::Consumer(const Func& func) : func(func), x(func.args().at(0)), y(func.args().at(1)) {}

Consumer::Consumer(const Func& func, int update, VarOrRVar x, VarOrRVar y)
    : func(func), update(update), x(std::move(x)), y(std::move(y)) {}

Stage Consumer::stage() const {
    Func handle = func;
    return update < 0 ? static_cast<Stage>(handle) : handle.update(update);
}

LoopLevel Consumer::at(const VarOrRVar& loop) const {
    return LoopLevel(func, loop);
}

VarOrRVar Consumer::loop(const std::string& name) const {
    return VarOrRVar(name, x.is_rvar);
}

Block::Block(Func result, std::vector<Func> stages, Schedule schedule)
    : result_(std::move(result)), stages_(std::move(stages)), schedule_(std::move(schedule)) {}

Func Block::stage(const std::string& name) const {
    for (const Func& candidate : stages_) {
        // Halide makes a repeated name unique with a suffix that starts at '$'.
        if (candidate.name().substr(0, candidate.name().find('$')) == name) {
            return candidate;
        }
    }
    throw std::out_of_range("this block has no stage named " + name);
}

void Block::schedule() const {
    Func stored = result_;
    schedule(stored.compute_root());
}

void Block::schedule(const Consumer& consumer, const std::vector<Func>& loads) const {
    schedule_(consumer, loads);
}

}  // namespace bromide::halide
