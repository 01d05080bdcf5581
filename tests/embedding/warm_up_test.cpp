#include <bromide/bromide.h>

#include "embedding/chosen_device.h"
#include "support/catch.h"
#include "support/images.h"

using namespace bromide;
using namespace bromide::test;

TEST_CASE("after a warm-up the first frame compiles nothing") {
    const Device device = open_or_skip();
    device.warm_up();
    const DeviceCounters warm = device.counters();
    CHECK(warm.allocations == 0);
    CHECK(warm.compilations > 0);
    // Only what this program links: the library has over a hundred.
    CHECK(warm.compilations < 30);

    const Image<uint8_t> frame = image_of<uint8_t>({0, 1, 1, 2}, device);
    const Image<uint16_t> look = image_of<uint16_t>({2570, 5140, 5140, 7710}, device);
    CHECK(samples_of(transfer(frame, match(histogram(frame), histogram(look)))) ==
          std::vector<uint8_t>{10, 20, 20, 30});
    CHECK(device.counters().compilations == warm.compilations);
}
