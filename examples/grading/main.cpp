// grading PHOTO REFERENCE: does what a photo editor does. It holds a premultiplied BGRA layer and a planar
// half-float HDR layer in memory of its own, and grades each inside a mask, in 256-pixel tiles, while a
// slider moves the strength. It fails unless the tiles give the same bytes as grading the whole picture at
// once.

#include <bromide/convert.h>
#include <bromide/grading.h>
#include <bromide/io.h>

#include <algorithm>
#include <cmath>
#include <iostream>

using namespace bromide;

namespace {

constexpr int tile_side = 256;

/// Pixels in the editor's own memory. Bromide only borrows them.
struct Layer {
    int width;
    int height;
    PixelFormat format;
    Strides strides;
    std::vector<uint8_t> bytes;

    PixelView view() { return {bytes.data(), width, height, format, strides}; }
    ConstPixelView view() const { return {bytes.data(), width, height, format, strides}; }
};

/// The photo, fading to transparent towards its left edge, as a window system wants it.
Layer bgra_layer(const Image<float>& photo) {
    Image<float> faded(photo.width(), photo.height(), 4);
    convert(photo, faded);
    for (int y = 0; y < faded.height(); ++y) {
        for (int x = 0; x < faded.width(); ++x) {
            faded(x, y, 3) = std::clamp(
                3.0F * static_cast<float>(x) / static_cast<float>(faded.width()) - 0.5F, 0.0F, 1.0F);
        }
    }
    const PixelFormat format{SampleType::uint8, Channels::bgr, AlphaKind::premultiplied};
    const std::ptrdiff_t row_bytes = (std::ptrdiff_t{4} * photo.width() + 255) / 256 * 256;
    Layer layer{photo.width(), photo.height(), format, Strides::interleaved(format, row_bytes),
                std::vector<uint8_t>(row_bytes * photo.height())};
    convert(faded, layer.view());
    return layer;
}

/// The photo in linear light, with highlights of up to eight times white, as OpenEXR would hold it.
Layer hdr_layer(const Image<float>& photo) {
    Image<float> bright(photo.width(), photo.height(), 3);
    convert(photo, bright);
    std::for_each_n(bright.data(), bright.row_stride() * bright.height(),
                    [](float& sample) { sample += 1.45F * std::pow(sample, 4.0F); });
    const PixelFormat format{SampleType::float16, Channels::rgb, AlphaKind::none, Encoding::linear};
    const std::ptrdiff_t row_bytes = std::ptrdiff_t{2} * photo.width(),
                         plane_bytes = row_bytes * photo.height();
    Layer layer{photo.width(), photo.height(), format, Strides::planar(format, row_bytes, plane_bytes),
                std::vector<uint8_t>(3 * plane_bytes)};
    convert(bright, layer.view());
    return layer;
}

/// The ellipse that the user has selected.
Mask selection(int width, int height) {
    Image<uint8_t> painted(width, height, 1);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            painted(x, y) = std::hypot((x + 0.5) / width - 0.5, (y + 0.5) / height - 0.5) < 0.45 ? 255 : 0;
        }
    }
    return Mask(painted);
}

/// An editor's dialog. It measures and fits once, when it opens, and then draws tiles as they are asked for.
class ColourMatchTool {
public:
    ColourMatchTool(ConstPixelView layer, ConstPixelView look, const GradeOptions& options)
        : layer_(layer), grader_(options) {
        Reference reference(options);
        reference.add(look);
        const TiledPicture picture{layer.width(), layer.height(),
                                   [&](const Box& box) { return layer.region(box); }, tile_side, tile_side};
        grade_ = grader_.fit(grader_.measure(picture).colours, reference);
        tiles_ = picture.tiles();
    }

    const std::vector<Box>& tiles() const { return tiles_; }

    void draw(const Box& box, float slider, PixelView screen) const {
        ApplyOptions applying = grader_.options_for({box, layer_.width(), layer_.height()});
        applying.strength = slider;
        apply_look(layer_.region(source_box(applying)), grade_.prepared, screen.region(box), applying);
    }

private:
    ConstPixelView layer_;
    Grader grader_;
    Grade grade_;
    std::vector<Box> tiles_;
};

Layer graded_whole(const Layer& layer, ConstPixelView look, GradeOptions options, float strength) {
    Layer out = layer;
    options.strength = strength;
    for (const std::string& warning : grade(layer.view(), look, out.view(), options)) {
        std::cerr << warning << '\n';
    }
    return out;
}

void edit(const Layer& layer, ConstPixelView look, Method method) {
    GradeOptions options;
    options.method = method;
    options.mask = selection(layer.width, layer.height);
    options.confine = true;
    options.feather = 24;

    const ColourMatchTool tool(layer.view(), look, options);
    Layer screen = layer;
    for (const float slider : {0.3F, 0.65F, 1.0F, 0.0F}) {
        for (const Box& box : tool.tiles()) {
            tool.draw(box, slider, screen.view());
        }
        if (screen.bytes != graded_whole(layer, look, options, slider).bytes) {
            throw std::runtime_error(to_string(layer.format) + ": the tiles differ from the whole picture");
        }
        if ((screen.bytes == layer.bytes) != (slider == 0)) {
            throw std::runtime_error(to_string(layer.format) + ": the picture does not follow the slider");
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "usage: grading PHOTO REFERENCE\n";
        return 2;
    }
    try {
        const Image<float> photo = load<float>(argv[1]), look = load<float>(argv[2]);
        for (const auto make_layer : {bgra_layer, hdr_layer}) {
            const Layer layer = make_layer(photo), reference = make_layer(look);
            for (const Method method :
                 {Method::natural, Method::histogram, Method::linear, Method::distribution}) {
                edit(layer, reference.view(), method);
            }
            std::cout << to_string(layer.format) << ": the tiles have the whole picture's bytes\n";
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
