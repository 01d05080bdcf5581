#include <bromide/add.h>
#include <bromide/profile.h>

#include "profiles/profiles.h"
#include "support/catch.h"
#include "variants.h"

using namespace bromide;
using detail::Profile;
using Names = std::vector<std::string_view>;

namespace {

constexpr detail::Needs roomy{1024, 49152};

std::vector<Profile> shipped() {
    return {{"maker", true, Backend::opencl, {}, {}, {"Maker"}, roomy, {}},
            {"family", true, Backend::opencl, {"Card 1"}, {"gen9"}, {"Maker"}, roomy, {}},
            {"card", true, Backend::opencl, {"Card 3", "Card 2"}, {}, {}, roomy, {}},
            {"card-cuda", true, Backend::cuda, {"Card 2"}, {"gen9"}, {"Maker"}, roomy, {}},
            {"compact", true, Backend::opencl, {}, {}, {}, {64, 16384}, {}}};
}

DeviceInfo gpu(const char* name, const char* architecture, const char* vendor, detail::Needs limits = roomy) {
    DeviceInfo info;
    info.backend = Backend::opencl;
    info.name = name;
    info.architecture = architecture;
    info.vendor = vendor;
    info.max_work_group_size = static_cast<int>(limits.work_group_size);
    info.shared_memory_bytes = limits.shared_memory_bytes;
    return info;
}

Names order(const std::vector<Profile>& profiles, const DeviceInfo& device,
            std::string_view wanted = "auto") {
    Names names;
    for (const Profile* profile : prefer(profiles, device, wanted, "test").order) {
        names.push_back(profile->name);
    }
    return names;
}

void check_choice(const DeviceInfo& device, const std::string& name, ProfileReason reason) {
    const ProfileChoice choice = prefer(shipped(), device, "auto", "test").choice;
    CHECK(choice.name == name);
    CHECK(choice.reason == reason);
}

}  // namespace

TEST_CASE("the closest profile wins") {
    check_choice(gpu("Card 2", "gen9", "Maker"), "card", ProfileReason::device);
    check_choice(gpu(" Card 2  ", "", ""), "card", ProfileReason::device);
    check_choice(gpu("Card 20", "gen9", "Maker"), "family", ProfileReason::architecture);
    check_choice(gpu("Card 4", "gen10", "Maker"), "maker", ProfileReason::vendor);
    check_choice(gpu("Other", "", "Other"), "default", ProfileReason::none);
    CHECK(order(shipped(), gpu("Card 2", "gen9", "Maker")) == Names{"card", "family", "maker"});
}

TEST_CASE("a user's profile wins over a shipped one that is as close, and no closer one") {
    std::vector<Profile> profiles = shipped();
    profiles.push_back({"mine", false, Backend::opencl, {"Card 2"}, {}, {"Maker"}, roomy, {}});
    CHECK(order(profiles, gpu("Card 2", "gen9", "Maker")) == Names{"mine", "card", "family", "maker"});
    CHECK(order(profiles, gpu("Card 4", "gen9", "Maker")) == Names{"family", "mine", "maker"});
}

TEST_CASE("a device gets no profile that it has no room for") {
    check_choice(gpu("Card 2", "gen9", "Maker", {256, 49152}), "default", ProfileReason::none);
    check_choice(gpu("Card 2", "gen9", "Maker", {1024, 32768}), "default", ProfileReason::none);
    check_choice(gpu("Card 2", "gen9", "Maker", {255, 49152}), "compact", ProfileReason::limits);
    check_choice(gpu("Card 2", "gen9", "Maker", {1024, 32767}), "compact", ProfileReason::limits);

    std::vector<Profile> profiles = shipped();
    profiles.push_back({"mine", false, Backend::opencl, {"Small"}, {}, {}, {128, 16384}, {}});
    const DeviceInfo small = gpu("Small", "", "", {128, 16384});
    CHECK(order(profiles, small) == Names{"mine", "compact"});
    CHECK(order(profiles, small, "default") == Names{"compact"});
    CHECK_THROWS_WITH(order(profiles, small, "card"),
                      "test: card needs work groups of 1024 threads and 49152 bytes of shared memory, and "
                      "opencl:0 allows 128 and 16384");
}

TEST_CASE("a named profile is used alone, or refused") {
    const DeviceInfo device = gpu("Card 2", "gen9", "Maker");
    CHECK(order(shipped(), device, "maker") == Names{"maker"});
    CHECK(order(shipped(), device, "default").empty());
    CHECK_THROWS_WITH(order(shipped(), device, "card-cuda"),
                      "test: this build has no opencl profile \"card-cuda\"; the choices are auto, default, "
                      "maker, family, card, compact");
}

TEST_CASE("the host has only the default") {
    CHECK(profile_of(Device().info()).name == "default");
    CHECK(profile_names(Backend::host) == std::vector<std::string>{"default"});
    CHECK_THROWS_AS(use_profile(Device(), "compact"), Error);
}

TEST_CASE("use_profile changes the forms that a device runs, and auto changes them back") {
    Device device;
    try {
        device = Device::open("opencl");
    } catch (const Error& error) {
        return test::skip(error.what());
    }
    const detail::VariantKey key{"add", SampleType::float32, SampleType::float32, 1};
    const ProfileChoice first = profile_of(device.info());
    const detail::Variant& usual = select_variant(key, device);

    use_profile(device, "compact");
    CHECK(profile_of(device.info()).reason == ProfileReason::named);
    const detail::Variant& compact = select_variant(key, device);
    CHECK_FALSE(compact.parameters.empty());
    Image<float> one(1, 1);
    one(0, 0) = 1;
    CHECK(add(one.to(device), one.to(device)).to(Device())(0, 0) == 2);
    CHECK_THROWS_AS(use_profile(device, "absent"), Error);
    CHECK(profile_of(device.info()).name == "compact");

    use_profile(device, "default");
    CHECK(select_variant(key, device).parameters.empty());
    {
        const detail::FormOverride this_form(compact);
        CHECK(&select_variant(key, device) == &compact);
        CHECK(select_variant(key, Device()).backend == Backend::host);
    }
    use_profile(device, "auto");
    CHECK(profile_of(device.info()).name == first.name);
    CHECK(&select_variant(key, device) == &usual);
}
