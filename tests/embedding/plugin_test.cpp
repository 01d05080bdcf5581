// This program does not link Bromide; the plug-in does.

#include <dlfcn.h>

#include "embedding/child_process.h"
#include "embedding/chosen_device.h"
#include "embedding/fake_cuda.h"
#include "embedding/process.h"
#include "support/catch.h"

using namespace bromide::test;

namespace {

constexpr const char* plugin_file = "libtest_plugin.so";

long load_run_and_unload(int level) {
    void* plugin = dlopen(plugin_file, RTLD_NOW | RTLD_GLOBAL);
    REQUIRE(plugin != nullptr);
    CHECK(dlsym(plugin, "bromide_halide_malloc") == nullptr);
    CHECK(dlsym(plugin, "_ZN7bromide12host_threadsEv") == nullptr);
    const long sum =
        reinterpret_cast<long (*)(const char*, int)>(dlsym(plugin, "sum_on"))(device_name().c_str(), level);
    dlclose(plugin);
    REQUIRE(dlopen(plugin_file, RTLD_NOW | RTLD_NOLOAD) == nullptr);
    return sum;
}

}  // namespace

TEST_CASE("a plug-in is loaded and unloaded again and again, and nothing piles up") {
    keep_one_malloc_arena();
    if (load_run_and_unload(1) == -1) {
        return skip("there is no " + device_name());
    }
    // The first half fills malloc's own caches.
    const int rounds = device_name() == "host" ? 100 : 3;
    for (int round = 0; round < rounds; ++round) {
        load_run_and_unload(1);
    }
    const long threads = thread_count(), heap = heap_bytes();
    for (int level = 0; level < rounds; ++level) {
        CHECK(load_run_and_unload(level) == 1'000'000L * level);
    }
    CHECK(thread_count() == threads);
    // The smallest leak is 32 bytes. Drivers keep a little for each context that has been.
    CHECK((heap_bytes() - heap) / rounds < (device_name() == "host" ? 24 : 500'000));
}

TEST_CASE("a child unloads the plug-in that it inherited, and a fork after unloading is safe", "[fork]") {
    void* plugin = dlopen(plugin_file, RTLD_NOW);
    REQUIRE(plugin != nullptr);
    if (reinterpret_cast<long (*)(const char*, int)>(dlsym(plugin, "sum_on"))(device_name().c_str(), 1) ==
        -1) {
        skip("there is no " + device_name());
    }
    CHECK(in_child([&] {
              return dlclose(plugin) == 0 && dlopen(plugin_file, RTLD_NOW | RTLD_NOLOAD) == nullptr;
          }) == "ok");
    dlclose(plugin);
    CHECK(in_child([] { return true; }) == "ok");
}

TEST_CASE("unloading gives a GPU's memory, kernels and context back", "[.fake-cuda]") {
    void* library = dlopen("libcuda.so.1", RTLD_NOW);
    REQUIRE(library != nullptr);
    const FakeCuda& driver = reinterpret_cast<decltype(&fake_cuda)>(dlsym(library, "fake_cuda"))();
    for (int round = 1; round <= 3; ++round) {
        const int launches = driver.launches;
        if (load_run_and_unload(1) == -1) {
            return skip("this build has no CUDA");
        }
        CHECK(driver.launches > launches);
        CHECK(driver.blocks.empty());
        CHECK(driver.modules == 0);
        CHECK(driver.primary[0].holds == 0);
    }
}
