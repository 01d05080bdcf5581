// Built once for each GPU backend, which BROMIDE_TEST_BACKEND names.

#include <bromide/bromide.h>
#include <bromide/pages.h>

#include "fixtures.h"
#include "foreign_inputs.h"
#include "support/catch.h"

using namespace bromide;
using namespace bromide::test;

namespace {

bool backend_absent() {
    for (const BackendSurvey& survey : survey_backends()) {
        if (to_string(survey.backend) == std::string(BROMIDE_TEST_BACKEND) && survey.devices.empty()) {
            skip(survey.why_absent);
            return true;
        }
    }
    return false;
}

}  // namespace

TEST_CASE("a region on a device can be saved") {
    if (backend_absent()) {
        return;
    }
    const ScratchFolder folder;
    const Image<uint16_t> image = noise_image<uint16_t>(40, 30, 3);
    const Box box{3, 5, 21, 17};
    save(image.to(Device::open(BROMIDE_TEST_BACKEND)).region(box), folder.file("a.png"));
    CHECK(largest_difference(load<uint16_t>(folder.file("a.png")),
                             Image<uint16_t>(image.region(box), Device())) == 0);
}

TEST_CASE("the command writes the same bytes on a device as on the host") {
    if (backend_absent()) {
        return;
    }
    const ScratchFolder folder;
    save(smooth_image(301, 203, 3), folder.file("colour.jpg"));
    save(noise_image<uint16_t>(67, 45, 2), folder.file("grey.png"));
    save(noise_image<uint8_t>(99, 77, 4), folder.file("reference.png"));
    for (const char* source : {"colour.jpg", "grey.png"}) {
        for (const std::string device : {"host", BROMIDE_TEST_BACKEND}) {
            const Outcome outcome = run_transfer(
                folder, {source, "-r", "reference.png", "-o", device + ".png", "--device", device});
            INFO(outcome.output);
            REQUIRE(outcome.status == 0);
        }
        CHECK((read_file(folder.file("host.png")) == read_file(folder.file(BROMIDE_TEST_BACKEND ".png"))));
    }
}

TEST_CASE(
    "the methods that compare places give the host's result on a device, with masks and a turned reference") {
    if (backend_absent()) {
        return;
    }
    const ScratchFolder folder;
    const Image<uint8_t> picture = smooth_image(200, 120, 3);
    Image<uint8_t> mask(200, 120, 1), upside_down(200, 120, 3);
    fill(mask.region({20, 10, 150, 100}), uint8_t{255});
    convert(reoriented(picture, Orientation::rotate_180), upside_down);
    Metadata turned;
    turned.exif = exif_block({3});
    save(upside_down, turned, folder.file("reference.png"));
    save(transfer(picture, TransferFunction{{0.05F, 0.8F}, 0, 255, 0, 255}), folder.file("source.png"));
    save(mask, folder.file("mask.png"));

    for (const char* method : {"light", "local", "natural"}) {
        for (const std::string device : {"host", BROMIDE_TEST_BACKEND}) {
            const Outcome outcome =
                run_transfer(folder, {"source.png", "-r", "reference.png", "--method", method, "--mask",
                                      "mask.png", "--confine", "--reference-mask", "mask.png", "-o",
                                      device + ".png", "--device", device});
            INFO(outcome.output);
            REQUIRE(outcome.status == 0);
        }
        const Image<uint8_t> on_host = load<uint8_t>(folder.file("host.png"));
        CHECK(largest_difference(on_host, load<uint8_t>(folder.file("source.png"))) > 10);
        CHECK(largest_difference(on_host, load<uint8_t>(folder.file(BROMIDE_TEST_BACKEND ".png"))) <= 1);
    }
}

TEST_CASE("a stack with bands and nodata gets the host's bytes on a device") {
    if (backend_absent()) {
        return;
    }
    const ScratchFolder folder;
    Metadata metadata;
    metadata.nodata = 7;
    PageWriter stack(folder.file("stack.tif"));
    for (const unsigned seed : {1, 2}) {
        stack.begin_page(45, metadata);
        stack.write_rows(noise_image<uint8_t>(67, 45, 6, seed));
    }
    stack.commit();
    save(noise_image<uint8_t>(30, 20, 6, 3), folder.file("bands.tif"));
    save(smooth_image(30, 20, 3), folder.file("rgb.tif"));
    for (const char* reference : {"bands.tif", "rgb.tif"}) {
        for (const std::string device : {"host", BROMIDE_TEST_BACKEND}) {
            const Outcome outcome =
                run_transfer(folder, {"stack.tif", "-r", reference, "--preview", "sheet.png", "-o",
                                      device + ".tif", "--device", device});
            INFO(outcome.output);
            REQUIRE(outcome.status == 0);
        }
        CHECK((read_file(folder.file("host.tif")) == read_file(folder.file(BROMIDE_TEST_BACKEND ".tif"))));
    }
}
