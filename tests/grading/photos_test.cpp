// What bromide::io adds for grading photos that are stored in different ways.

#include <bromide/look_spaces.h>

#include "grading/scenes.h"

using namespace bromide;
using namespace bromide::test;

namespace {

Image<uint8_t> copy_of(ConstPixelView pixels) {
    Image<uint8_t> copy(pixels.width(), pixels.height(), pixels.format().channel_count());
    convert(pixels, copy);
    return copy;
}

Image<uint8_t> in_space(const Image<uint8_t>& srgb, const Metadata& space) {
    Photo photo{copy_of(srgb), {}, {}};
    convert_colour_space(photo, space);
    return copy_of(photo.view());
}

}  // namespace

TEST_CASE("a reoriented view shows the same picture") {
    const Image<uint8_t> stored = image_of<uint8_t>({1, 2, 3, 4, 5, 6}, {}, 2);
    CHECK(samples_of(copy_of(reoriented(stored, Orientation::rotate_clockwise))) == Levels{4, 1, 5, 2, 6, 3});

    const auto from = static_cast<Orientation>(GENERATE(range(1, 9)));
    const auto to = static_cast<Orientation>(GENERATE(range(1, 9)));
    const Image<uint8_t> stored_anew = copy_of(reoriented(stored, from, to));
    CHECK(same(copy_of(reoriented(stored_anew, to)), copy_of(reoriented(stored, from))));
}

TEST_CASE("a reoriented view is measured as a turned copy is") {
    const Image<uint8_t> stored = scene(1);
    const ConstPixelView turned = reoriented(stored, static_cast<Orientation>(GENERATE(range(1, 9))));
    const Colours ours = measure(turned, Method::light), expected = measure(copy_of(turned), Method::light);
    CHECK((ours.thumbnail.colours == expected.thumbnail.colours));
    CHECK(same(ours.levels.counts(), expected.levels.counts()));
}

TEST_CASE("a converted look does to a converted photo what the look does to the photo") {
    const Image<uint8_t> photo = scene(1);
    const Metadata wide = colour_space_named("prophoto");
    Look look = look_between(photo, scene(2, 0.7), Method::linear);
    look.strength = 0.5F;
    const Image<uint8_t> expected = in_space(apply_look(photo, look), wide);
    CHECK(reference::largest_difference(apply_look(in_space(photo, wide), look), expected) > 6);
    CHECK(convert_look(look, Metadata(), wide).empty());
    CHECK(reference::largest_difference(apply_look(in_space(photo, wide), look), expected) <= 2);

    look.field = {1, 1, {{1, 1, 1}}, {{0, 0, 0}}};
    check_error(ErrorCode::invalid_argument, "depends on the place",
                [&] { return convert_look(look, wide, Metadata()); });
}
