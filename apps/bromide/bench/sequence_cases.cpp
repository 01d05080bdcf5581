// Deflickering 16-bit frames, beside the same frames in 8 bits.

#include "bench/case.h"
#include "reference/looks.h"

namespace bromide::bench {

namespace {

constexpr int frame_count = 9, radius = 4;

/// One scene, which is darker in the middle frame alone.
template <class T>
class Flicker {
public:
    Flicker(const Size& size, const Device& device)
        : scene(reference::scenery<T>(size.width, size.height, size.channels, 1)),
          steady(scene, false, device),
          dark(reference::apply_look(scene, Look{std::vector<TransferFunction>(3, {{0, 0.9F}}), {}}), false,
               device),
          out(size, device),
          spare_(size, device) {}

    /// Leaves the middle frame's result in `out`.
    void remove() const {
        SequenceWindow window(radius);
        for (int frame = 0; frame < frame_count; ++frame) {
            window.add(measure(at(frame)));
        }
        for (int frame = 0; frame < frame_count; ++frame) {
            apply_look(at(frame), window.deflicker(frame), (is_middle(frame) ? out : spare_).view());
        }
    }

    Image<T> scene;
    Operand<T> steady, dark, out;

private:
    static bool is_middle(int frame) { return frame == frame_count / 2; }
    View<T> at(int frame) const { return (is_middle(frame) ? dark : steady).view(); }

    Operand<T> spare_;
};

Job deflicker_job(const Size& size, const Device& device) {
    const auto deep = std::make_shared<Flicker<uint16_t>>(size, device);
    const auto bytes = std::make_shared<Flicker<uint8_t>>(size, device);
    Job job = make_job([deep] { deep->remove(); }, deep->out, deep->scene.to(Device()), 0, deep->dark);
    // The dark frame is up to a tenth of white too dark, and it is one of the frames that are averaged.
    job.tolerance = 0.03 * 65535;
    job.bytes *= frame_count;
    job.baseline = {"8 bits", [bytes] { bytes->remove(); }};
    return job;
}

}  // namespace

void add_sequence_cases(const Sizes& sizes, std::vector<Case>& cases) {
    cases.push_back({"deflicker 9 frames", "u16", sizes.frame, deflicker_job});
}

}  // namespace bromide::bench
