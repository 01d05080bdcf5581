// Writes small inputs that use each feature of each format, in a folder for each fuzz target.

#include "io/foreign_inputs.h"

using namespace bromide;
using namespace bromide::test;

namespace {

std::vector<Bytes> cube_seeds() {
    const std::string rows = "0 0 0\n1 0 0\n0 1 0\n1 1 0\r\n0 0 1\n+1 0 1\n0\t1e0 1\n1 1.5 -1 # last";
    return {bytes_of("\xef\xbb\xbfTITLE \"a\"\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 -1 0\nDOMAIN_MAX 1 1 2\n" + rows),
            bytes_of("LUT_1D_SIZE 8\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n" + rows),
            bytes_of("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE -1 1\n"
                     "1e37 0 0\n-1e37 1 1e-37\n" +
                     rows)};
}

std::string busy_xmp() {
    return xmp_packet(" tiff:Orientation='6' hdrgm:Version=\"1\"", "<xmp:Thumbnails><a/></xmp:Thumbnails>");
}

std::vector<Bytes> exif_seeds() {
    return {exif_block({6, 8, 4, false, true}), exif_block({3, 8, 4, true, true, true}),
            camera_exif_block("R03")};
}

std::vector<Bytes> jpeg_seeds() {
    const Image<uint8_t> colour = smooth_image(9, 17, 3);
    std::vector<Bytes> seeds{
        libjpeg_file(colour, {JpegCoding::progressive, {2, 2}}),
        libjpeg_file(colour, {JpegCoding::baseline, {2, 1}, 1, display_p3_profile()}),
        libjpeg_file(smooth_image(4, 4, 4), {JpegCoding::ycck, {}, 0, cyan_only_press_profile()}),
        with_jpeg_xmp(with_jpeg_iptc(libjpeg_file(smooth_image(4, 2, 1)), iptc_caption("Caption")),
                      busy_xmp())};
    const Bytes commented =
        with_jpeg_segment(libjpeg_file(smooth_image(4, 2, 1)), 0xfe, bytes_of("caf\xc3\xa9"));
    seeds.push_back(joined(with_jpeg_picture_list(commented, {0x010002, 0}), commented));
    for (const Bytes& exif : exif_seeds()) {
        seeds.push_back(with_jpeg_exif(libjpeg_file(colour, {JpegCoding::arithmetic}), exif));
    }
    return seeds;
}

std::vector<Bytes> png_seeds() {
    const PngChunk primaries{"cHRM", png_numbers({31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000})};
    const PngChunk density{"pHYs", {0, 0, 9, 9, 0, 0, 8, 8, 1}};
    const ScratchFolder folder;
    save(Photo{smooth_image(2, 1, 4), with_profile(display_p3_profile()), {}}, folder.file("a.png"));
    return {
        read_file(folder.file("a.png")),
        png_file({1,
                  1,
                  8,
                  0,
                  Bytes(2),
                  {raw_profile_chunk("exif", exif_seeds()[0], "tEXt"),
                   raw_profile_chunk("iptc", iptc_caption("Caption"), "tEXt")},
                  {text_chunk("Title", "a", "iTXt", true)}}),
        png_file({2, 1, 8, 2, Bytes(7), {gamma_chunk(1.8), primaries, density}, {{"eXIf", exif_seeds()[0]}}}),
        png_file({1, 1, 16, 6, Bytes(9), {{"cICP", {12, 13, 0, 1}}, xmp_chunk(busy_xmp())}}),
        png_file({3, 1, 1, 3, Bytes(2), {{"PLTE", Bytes(6)}, {"tRNS", {9}}, {"acTL", Bytes(8)}}}),
        png_file(
            {1, 2, 8, 4, Bytes(6), {{"sRGB", {0}}, gamma_chunk(1)}, {xmp_chunk(busy_xmp(), "zTXt", true)}})};
}

std::vector<Bytes> tiff_seeds() {
    Metadata metadata;
    metadata.exif = exif_seeds()[0];
    metadata.nodata = 0;
    metadata.density = {300, 300, true};
    std::vector<Bytes> seeds(3);
    encode_photo(smooth_image(5, 3, 3), metadata, FileFormat::tiff, seeds[0], "seed");
    encode_photo(noise_image<uint16_t>(2, 4, 2), {}, FileFormat::tiff, seeds[1], "seed");
    encode_photo(noise_image<float>(3, 3, 4), {}, FileFormat::tiff, seeds[2], "seed");
    return seeds;
}

void write_seeds(const Path& folder, const std::vector<Bytes>& seeds) {
    std::filesystem::create_directories(folder);
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        write_file(folder / std::to_string(i), seeds[i]);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const Path folder = argc > 1 ? argv[1] : "seeds";
    write_seeds(folder / "cube", cube_seeds());
    write_seeds(folder / "exif", exif_seeds());
    write_seeds(folder / "jpeg", jpeg_seeds());
    write_seeds(folder / "png", png_seeds());
    write_seeds(folder / "tiff", tiff_seeds());
    write_seeds(folder / "xmp", {bytes_of(busy_xmp()), bytes_of("<a GImage:Data='1'><Device:b/></a>")});
}
