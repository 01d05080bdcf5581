// The Func-level blocks, as release 0.1.0 declares them. Each is run once on the host, and scheduled for a
// GPU with every choice of its Tuning given by position. Do not edit this to suit a later Bromide.

#include <bromide/halide/histogram.h>
#include <bromide/halide/scan.h>
#include <bromide/halide/table.h>
#include <bromide/halide/transfer.h>
#include <bromide/halide/transpose.h>

#include <iostream>

using namespace bromide::halide;
using Halide::cast;
using Halide::Func;

namespace {

static_assert(static_cast<int>(RowLength::narrow) == 0 && static_cast<int>(RowLength::longest) == 4);

constexpr int side = 16;

void expect(bool passed, const std::string& what) {
    if (!passed) {
        throw std::runtime_error(what + " is not as in the release");
    }
}

/// The sample at (x, y) is x + y.
template <class T>
Func ramp() {
    const Halide::Var x("x"), y("y");
    Func image;
    image(x, y) = cast<T>(Halide::clamp(x + y, 0, 255));
    return image;
}

/// On the host, checks the result at (3, 2). For a GPU, checks that the schedule is accepted.
template <class T>
void check(const Block& block, const Halide::Target& target, const std::string& name, T expected) {
    const Halide::Var x("x"), y("y");
    Func after;
    after(x, y) = block.result()(x, y);
    after.output_buffer().dim(0).set_min(0).dim(1).set_min(0);
    const Consumer consumer(after);
    block.schedule(consumer, {});
    expect(after.type() == Halide::type_of<T>(), name + "'s type");
    if (!target.has_gpu_feature()) {
        const Halide::Buffer<T> result = after.realize({side, side}, target);
        expect(result(3, 2) == expected, name);
    }
}

void check_blocks(const Halide::Target& target) {
    const Halide::Var x("x"), y("y");
    const Shape shape{side, side, 1};
    const PointwiseTuning pointwise{128, 4, 1};

    const ScanOptions exclusive{cast<bool>(1), false, 2, ScanTuning{96, 9}};
    check<uint32_t>(scan_x(ramp<uint32_t>(), shape, target, RowLength::small, exclusive), target, "scan_x",
                    9);
    check<uint32_t>(scan_y(ramp<uint32_t>(), shape, target), target, "scan_y", 12);

    const TableOptions table{false, 2, 0, Func(), TableTuning{48, 16, 4, 8, 8, 4}};
    check<uint32_t>(summed_area_table(ramp<uint8_t>(), shape, Halide::UInt(32), target, table), target,
                    "table", 9);

    const TransposeOptions turn{0, TransposeTuning{64, 16, 16}, false};
    check<uint8_t>(transpose(ramp<uint8_t>(), 1, target, turn), target, "transpose", 5);
    check<uint8_t>(transpose_any(ramp<uint8_t>(), 2, target, pointwise), target, "transpose_any", 6);

    Func counted;
    counted(x, y) = y < 2;
    const HistogramOptions counting{counted, 4, 0, HistogramTuning{128, 4, 1, 4096, 2}};
    // Channel 2 has the level 3 once in those rows: at (2, 1).
    const Block counts = histogram(ramp<uint8_t>(), 256, {4, side, 4}, target, counting);
    check<uint64_t>(counts, target, "histogram", 1);

    check<uint8_t>(lookup(ramp<uint8_t>(), ramp<uint8_t>(), shape, target, pointwise), target, "lookup", 5);

    const auto constant = [&](float value) {
        Func same;
        same(x) = value;
        return same;
    };
    const Curves curves{ramp<float>(), 32, constant(30), constant(1), constant(4)};
    check<float>(transfer(ramp<float>(), curves, 1, target, pointwise), target, "transfer", 8);
}

void check_own_block() {
    const Halide::Var x("x"), y("y");
    Func stage("stage"), result;
    stage(x, y) = x;
    result(x, y) = stage(x, y);
    result(x, y) += 1;
    bool scheduled = false;
    const Block::Schedule schedule = [&](const Consumer& consumer, const std::vector<Func>& loads) {
        const Halide::VarOrRVar outer = consumer.loop("outer"), inner = consumer.loop("inner");
        consumer.stage().split(consumer.x, outer, inner, 4);
        stage.compute_at(consumer.at(outer));
        scheduled = loads.empty() && consumer.update == -1 && consumer.func.defined();
    };
    const Block block(result, {stage}, schedule);
    block.schedule();
    expect(scheduled && block.stages().size() == 1 && block.stage("stage").defined(), "Block");
    expect(Consumer(result, 0, x, y).y.name() == "y" && Shape{2, 1}.row_samples().defined(), "Consumer");
}

}  // namespace

int main() {
    try {
        check_blocks(Halide::get_host_target());
        check_blocks(Halide::get_host_target().with_feature(Halide::Target::OpenCL));
        check_own_block();
        return 0;
    } catch (const Halide::Error& error) {
        std::cerr << "FAILED: " << error.what() << '\n';
    } catch (const std::exception& error) {
        std::cerr << "FAILED: " << error.what() << '\n';
    }
    return 1;
}
