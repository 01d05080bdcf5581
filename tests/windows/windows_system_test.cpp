// What runtime/system does on Windows, and what the linker must get right there.

#include <HalideRuntime.h>
#include <bromide/bromide.h>
#include <windows.h>

#include <bitset>
#include <future>

#include "support/errors.h"
#include "support/images.h"

using namespace bromide;
using namespace bromide::test;

namespace {

/// Large enough for pages straight from the system, and for several threads.
bool counts_doubled(int level) {
    const int width = 1200 + 31 * level, height = 700;
    Image<uint8_t> image(width, height, 3);
    fill(image, level);
    return histogram(add(image, image)).count(2 * level, 1) == static_cast<uint64_t>(width) * height;
}

int calls_to_own_runtime = 0;

}  // namespace

TEST_CASE("many threads share the pool") {
    set_host_threads(8);
    std::vector<std::future<bool>> running;
    for (int level = 1; level <= 16; ++level) {
        running.push_back(std::async(std::launch::async, counts_doubled, level));
    }
    for (std::future<bool>& result : running) {
        CHECK(result.get());
    }
}

TEST_CASE("the default count of threads follows the process's affinity") {
    DWORD_PTR own = 0, all = 0;
    REQUIRE(GetProcessAffinityMask(GetCurrentProcess(), &own, &all) != 0);
    for (const DWORD_PTR mask : {own & ~(own - 1), own}) {
        REQUIRE(SetProcessAffinityMask(GetCurrentProcess(), mask) != 0);
        set_host_threads(0);
        CHECK(host_threads() == static_cast<int>(std::bitset<64>(mask).count()));
    }
}

TEST_CASE("the host's memory is known, and more than there is cannot be had") {
    CHECK(Device().info().memory_bytes >= std::size_t{256} << 20);
    check_error(ErrorCode::out_of_memory, "no room", [] { return Image<uint64_t>(1 << 24, 1 << 22); });
}

TEST_CASE("a missing driver is named as Windows names it") {
    if (LoadLibraryW(L"nvcuda.dll") == nullptr) {
        check_error(ErrorCode::unavailable, "no driver (nvcuda.dll: not found)",
                    [] { Device::open("cuda"); });
    }
}

TEST_CASE("a program's own Halide runtime stays apart from Bromide's") {
    halide_set_custom_do_task([](void*, halide_task_t, int, uint8_t*) { return ++calls_to_own_runtime; });
    halide_set_custom_can_use_target_features([](int, const uint64_t*) { return ++calls_to_own_runtime; });
    const Image<uint16_t> levels = image_of<uint16_t>({1, 2, 3});
    CHECK(samples_of(add(levels, levels)) == std::vector<uint16_t>{2, 4, 6});
    CHECK(calls_to_own_runtime == 0);
    CHECK(halide_do_task(nullptr, nullptr, 0, nullptr) == 1);
}

TEST_CASE("a DLL that has used Bromide stays loaded, and the process can still end") {
    HMODULE plugin = LoadLibraryW(L"test_plugin.dll");
    REQUIRE(plugin != nullptr);
    void* address = reinterpret_cast<void*>(GetProcAddress(plugin, "sum_on"));
    const auto sum_on = reinterpret_cast<long (*)(const char*, int)>(address);
    REQUIRE(sum_on != nullptr);
    CHECK(GetProcAddress(plugin, "bromide_halide_malloc") == nullptr);
    CHECK(sum_on("host", 3) == 3'000'000);
    CHECK(FreeLibrary(plugin) != 0);
    REQUIRE(GetModuleHandleW(L"test_plugin.dll") == plugin);
    CHECK(sum_on("host", 5) == 5'000'000);
}
