// The host's pool, and how many threads it gets.

#include <bromide/bromide.h>
#include <pthread.h>
#include <sys/resource.h>

#include <atomic>
#include <future>
#include <map>

#include "devices/thread_pool.h"
#include "embedding/child_process.h"
#include "embedding/process.h"
#include "support/catch.h"
#include "system/resources.h"

using namespace bromide;
using namespace bromide::test;
namespace fs = std::filesystem;

namespace {

int for_each_index(int first, int count, std::function<int(int)> body) {
    const auto task = [](void* context, int index, uint8_t* /*closure*/) {
        return (*static_cast<std::function<int(int)>*>(context))(index);
    };
    return detail::run_in_parallel(task, &body, first, count, nullptr);
}

/// A folder with the files of /proc and /sys that a container shows.
class Container {
public:
    Container(const std::string& groups, const std::string& mounts,
              const std::map<std::string, std::string>& files)
        : root_(fs::temp_directory_path() / ("bromide_container_" + std::to_string(getpid()))) {
        write("proc/self/cgroup", groups);
        write("proc/self/mountinfo", "25 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts);
        for (const auto& [name, text] : files) {
            write("sys/fs/cgroup/" + name, text + "\n");
        }
    }
    Container(const Container&) = delete;
    Container& operator=(const Container&) = delete;
    ~Container() {
        std::error_code ignored;
        fs::remove_all(root_, ignored);
    }

    /// 0 for no quota.
    int quota() const { return static_cast<int>(detail::cpu_quota(root_).value_or(0)); }
    int cpus() const { return detail::usable_cpus(root_); }
    std::size_t memory() const { return detail::usable_memory(root_); }

private:
    void write(const std::string& name, const std::string& text) {
        fs::create_directories((root_ / name).parent_path());
        std::ofstream(root_ / name) << text;
    }

    fs::path root_;
};

const std::string version_2 =
    "30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

std::string version_1(const std::string& top, const std::string& controllers) {
    return "31 25 0:27 " + top + " /sys/fs/cgroup/" + controllers + " ro - cgroup cgroup rw," + controllers +
           "\n";
}

}  // namespace

TEST_CASE("each index runs once, with many callers and with loops inside loops", "[pool]") {
    set_host_threads(24);
    const auto caller = [] {
        int wrong = 0;
        for (int count = 0; count < 60; ++count) {
            std::vector<int> runs(count * 3);
            const int status = for_each_index(-5, count, [&](int outer) {
                return for_each_index(0, 3, [&](int inner) { return runs[(outer + 5) * 3 + inner]++; });
            });
            wrong += status != 0 || runs != std::vector<int>(runs.size(), 1);
        }
        return wrong;
    };
    std::vector<std::future<int>> callers(16);
    for (std::future<int>& wrong : callers) {
        wrong = std::async(std::launch::async, caller);
    }
    for (std::future<int>& wrong : callers) {
        CHECK(wrong.get() == 0);
    }
}

TEST_CASE("all the threads join a loop, also after they have slept", "[pool]") {
    set_host_threads(16);
    for (const int tasks : {16, 16, 5, 16}) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        std::atomic<int> arrived{0};
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
        const int status = for_each_index(0, tasks, [&](int /*index*/) {
            for (++arrived; arrived < tasks && std::chrono::steady_clock::now() < deadline;) {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            }
            return arrived == tasks ? 0 : 1;
        });
        CHECK(status == 0);
    }
}

TEST_CASE("a failed task ends its loop, and the pool goes on", "[pool]") {
    set_host_threads(16);
    CHECK(for_each_index(0, INT32_MAX, [](int index) { return index == 100 ? -7 : 0; }) == -7);
    CHECK(for_each_index(0, 100, [](int /*index*/) { return 0; }) == 0);
}

TEST_CASE("ops make do with the threads that the system lets them start", "[host]") {
    // A limit on processes does not bind root, so this leaves room for only a few huge stacks.
    const int room_for = GENERATE(0, 3);
    CHECK(in_child([&] {
              constexpr std::size_t stack = std::size_t{1} << 30;
              keep_one_malloc_arena();
              pthread_attr_t huge;
              pthread_attr_init(&huge);
              pthread_attr_setstacksize(&huge, stack);
              pthread_setattr_default_np(&huge);
              const rlim_t bytes = mapped_bytes() + room_for * stack + stack / 2;
              const rlimit limit{bytes, bytes};
              setrlimit(RLIMIT_AS, &limit);

              set_host_threads(64);
              Image<uint8_t> image(1000, 3000);
              fill(image, 3);
              const bool right = summed_area_table(image.to(Device()))(1000, 3000) == 9'000'000;
              const bool all_started = thread_count() == room_for + 1;
              set_host_threads(1);
              return right && all_started && thread_count() == 1;
          }) == "ok");
}

TEST_CASE("a container's quota bounds the CPUs, under control groups of version 2", "[host]") {
    CHECK(Container("0::/\n", version_2, {{"cpu.max", "max 100000"}}).quota() == 0);
    CHECK(Container("0::/\n", version_2, {{"cpu.max", "400000 100000"}}).quota() == 4);
    CHECK(Container("0::/\n", version_2, {{"cpu.max", "250000 100000"}}).quota() == 3);
    CHECK(Container("0::/\n", version_2, {{"cpu.max", "10000 100000"}}).cpus() == 1);

    // The lowest limit on the way up counts, and a neighbour's does not.
    const std::map<std::string, std::string> nested{{"pods/cpu.max", "800000 100000"},
                                                    {"pods/a:b/cpu.max", "300000 50000"},
                                                    {"pods/a:b/app/cpu.max", "max 100000"},
                                                    {"pods/other/cpu.max", "100000 100000"}};
    CHECK(Container("0::/pods/a:b/app\n", version_2, nested).quota() == 6);
    CHECK(Container("0::/pods\n", version_2, nested).quota() == 8);

    // This process is outside the group that is mounted.
    CHECK(Container("0::/../elsewhere\n", version_2, {{"cpu.max", "100000 100000"}}).quota() == 0);
}

TEST_CASE("a container's quota bounds the CPUs, under control groups of version 1", "[host]") {
    const auto quota = [](const std::string& group, const std::string& top, const std::string& folder,
                          const std::string& time) {
        return Container("5:cpuset:/other\n4:cpu,cpuacct:" + group + "\n0::/\n",
                         version_1("/", "cpuset") + version_1(top, "cpu,cpuacct"),
                         {{"cpu,cpuacct/" + folder + "cpu.cfs_quota_us", time},
                          {"cpu,cpuacct/" + folder + "cpu.cfs_period_us", "100000"}})
            .quota();
    };
    CHECK(quota("/", "/", "", "-1") == 0);
    CHECK(quota("/docker/abc", "/", "docker/", "500000") == 5);
    // Docker mounts the container's own group, and systemd puts backslashes in names.
    CHECK(quota("/docker/abc", "/docker/abc", "", "150000") == 2);
    CHECK(quota("/a\\x2db/job", "/a\\134x2db", "job/", "700000") == 7);
    CHECK(quota("/docker/abcdef", "/docker/abc", "", "150000") == 0);
}

TEST_CASE("a container's limit bounds the memory, and files that make no sense bound nothing", "[host]") {
    const std::size_t all = Container("", "", {}).memory();
    CHECK(
        Container("0::/app\n", version_2, {{"memory.max", "1048576"}, {"app/memory.max", "max"}}).memory() ==
        1 << 20);
    CHECK(Container("3:memory:/\n", version_1("/", "memory"),
                    {{"memory/memory.limit_in_bytes", "9223372036854771712"}})
              .memory() == all);
    CHECK(Container("0::/\n", version_2, {{"cpu.max", "100000 0"}, {"memory.max", ""}}).quota() == 0);
    CHECK(Container("0::\n::\n", " - cgroup2 \n" + version_2, {}).quota() == 0);

    set_host_threads(0);
    CHECK(host_threads() == std::min(detail::usable_cpus(), 256));
    CHECK(Device().info().memory_bytes == detail::usable_memory());
}
