#include <bromide/bromide.h>

using namespace bromide;

namespace {

/// Freed only as the plug-in is unloaded, or the process ends.
Image<uint8_t> kept;

}  // namespace

/// The sum of a million samples, or -1 without the device.
extern "C" long sum_on(const char* device_name, int level) {
    try {
        set_host_threads(16);
        kept = Image<uint8_t>(1000, 1000, 1, Device::open(device_name));
        fill(kept, level);
        return box_sum(summed_area_table<uint32_t>(kept), {0, 0, 1000, 1000});
    } catch (const Error& error) {
        return error.code() == ErrorCode::unavailable ? -1 : -2;
    }
}
