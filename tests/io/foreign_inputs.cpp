#include "foreign_inputs.h"

#include <jpeglib.h>
#include <lcms2.h>
#include <zlib.h>

#include <array>
#include <cstddef>
#include <cstdlib>
#include <iomanip>
#include <sstream>

namespace bromide::test {
namespace {

void append(Bytes& bytes, const Bytes& more) {
    std::copy(more.begin(), more.end(), std::back_inserter(bytes));
}

void append_number(Bytes& bytes, uint32_t value, int size, bool big_endian = true) {
    for (int i = 0; i < size; ++i) {
        bytes.push_back(static_cast<uint8_t>(value >> 8 * (big_endian ? size - 1 - i : i)));
    }
}

Bytes close_to_bytes(cmsHPROFILE profile) {
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile, nullptr, &size);
    Bytes icc(size);
    cmsSaveProfileToMem(profile, icc.data(), &size);
    cmsCloseProfile(profile);
    std::fill_n(&icc.at(offsetof(cmsICCHeader, date)), sizeof(cmsDateTimeNumber),
                0);  // So that fuzzing repeats.
    return icc;
}

}  // namespace

Bytes joined(Bytes first, const Bytes& second) {
    append(first, second);
    return first;
}

Bytes deflated(const Bytes& bytes) {
    uLongf size = compressBound(bytes.size());
    Bytes compressed(size);
    compress(compressed.data(), &size, bytes.data(), bytes.size());
    compressed.resize(size);
    return compressed;
}

Bytes deflated_zeros(int megabytes) {
    Bytes zeros(1'000'000), piece(10'000);
    z_stream stream{};
    deflateInit(&stream, Z_DEFAULT_COMPRESSION);
    stream.next_in = zeros.data();
    stream.avail_in = zeros.size();
    stream.next_out = piece.data();
    stream.avail_out = piece.size();
    deflate(&stream, Z_FULL_FLUSH);  // What follows the header of two bytes can now be repeated.
    piece.resize(stream.total_out);
    deflateEnd(&stream);
    Bytes compressed = piece;
    for (int copy = 1; copy < megabytes; ++copy) {
        compressed.insert(compressed.end(), piece.begin() + 2, piece.end());
    }
    return compressed;
}

Bytes libjpeg_file(const Image<uint8_t>& pixels, const JpegRecipe& recipe) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct codec{};
    codec.err = jpeg_std_error(&errors);
    jpeg_create_compress(&codec);
    unsigned char* buffer = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&codec, &buffer, &size);
    codec.image_width = pixels.width();
    codec.image_height = pixels.height();
    codec.input_components = pixels.channels();
    codec.in_color_space = std::array{JCS_GRAYSCALE, JCS_UNKNOWN, JCS_RGB, JCS_CMYK}[pixels.channels() - 1];
    jpeg_set_defaults(&codec);
    if (recipe.coding == JpegCoding::ycck) {
        jpeg_set_colorspace(&codec, JCS_YCCK);
    } else if (recipe.coding == JpegCoding::progressive) {
        jpeg_simple_progression(&codec);
    }
    codec.arith_code = recipe.coding == JpegCoding::arithmetic;
    jpeg_set_quality(&codec, 95, TRUE);
    codec.comp_info[0].h_samp_factor = recipe.subsampling.x;
    codec.comp_info[0].v_samp_factor = recipe.subsampling.y;
    codec.restart_interval = recipe.restart_interval;
    jpeg_start_compress(&codec, TRUE);
    if (!recipe.icc_profile.empty()) {
        jpeg_write_icc_profile(&codec, recipe.icc_profile.data(), recipe.icc_profile.size());
    }
    for (int y = 0; y < pixels.height(); ++y) {
        auto* row = const_cast<JSAMPROW>(pixels.row(y));
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    Bytes file(buffer, buffer + size);
    std::free(buffer);
    return file;
}

Bytes lossless_jpeg_file(uint8_t bits) {
    Bytes table(18);  // One code, of one bit, for no difference from the prediction.
    table[1] = 1;
    const Bytes jpeg = with_jpeg_segment({0xff, 0xd8, 0x7f, 0xff, 0xd9}, 0xda, {1, 1, 0, 1, 0, 0});
    return with_jpeg_segment(with_jpeg_segment(jpeg, 0xc4, table), 0xc3, {bits, 0, 1, 0, 1, 1, 1, 0x11, 0});
}

std::size_t find_jpeg_marker(const Bytes& jpeg, uint8_t marker) {
    const Bytes wanted{0xff, marker};
    return std::search(jpeg.begin(), jpeg.end(), wanted.begin(), wanted.end()) - jpeg.begin();
}

Bytes with_jpeg_segment(Bytes jpeg, uint8_t marker, const Bytes& data) {
    Bytes segment{0xff, marker};
    append_number(segment, data.size() + 2, 2);
    append(segment, data);
    jpeg.insert(jpeg.begin() + 2, segment.begin(), segment.end());
    return jpeg;
}

Bytes with_jpeg_exif(const Bytes& jpeg, const Bytes& exif) {
    Bytes data{'E', 'x', 'i', 'f', 0, 0};
    append(data, exif);
    return with_jpeg_segment(jpeg, 0xe1, data);
}

Bytes png_numbers(const std::vector<uint32_t>& values) {
    Bytes bytes;
    for (const uint32_t value : values) {
        append_number(bytes, value, 4);
    }
    return bytes;
}

Bytes png_chunk(const PngChunk& chunk) {
    Bytes bytes = png_numbers({static_cast<uint32_t>(chunk.data.size())});
    append(bytes, bytes_of(chunk.name));
    append(bytes, chunk.data);
    append_number(bytes, crc32(0, &bytes[4], bytes.size() - 4), 4);
    return bytes;
}

Bytes png_file(const PngRecipe& recipe) {
    Bytes header = png_numbers({recipe.width, recipe.height});
    append(header, {recipe.depth, recipe.colour_type, 0, 0, 0});

    std::vector<PngChunk> chunks{{"IHDR", header}};
    chunks.insert(chunks.end(), recipe.before_pixels.begin(), recipe.before_pixels.end());
    chunks.push_back({"IDAT", deflated(recipe.scanlines)});
    chunks.insert(chunks.end(), recipe.after_pixels.begin(), recipe.after_pixels.end());
    chunks.push_back({"IEND", {}});
    Bytes file = bytes_of("\x89PNG\r\n\x1a\n");
    for (const PngChunk& chunk : chunks) {
        append(file, png_chunk(chunk));
    }
    return file;
}

Bytes exif_block(const ExifRecipe& recipe) {
    constexpr std::string_view maker_note = "private offsets!";
    constexpr std::string_view thumbnail = "\xff\xd8the old look\xff\xd9";
    constexpr uint32_t short_format = 3;
    constexpr uint32_t long_format = 4;
    constexpr uint32_t bytes_format = 7;
    constexpr uint32_t camera_directory = 38;
    constexpr uint32_t thumbnail_directory = 80;
    constexpr uint32_t values = 110;
    const uint32_t note_size = maker_note.size();
    const uint32_t thumbnail_size = thumbnail.size();

    Bytes exif = bytes_of(recipe.big_endian ? "MM" : "II");
    const auto number = [&](uint32_t value, int size) {
        append_number(exif, value, size, recipe.big_endian);
    };
    const auto entry = [&](uint32_t tag, uint32_t format, uint32_t value, uint32_t count = 1) {
        number(tag, 2);
        number(format, 2);
        number(count, 4);
        number(value, format == short_format ? 2 : 4);
        number(0, format == short_format ? 2 : 0);
    };
    number(42, 2);
    number(8, 4);

    number(2, 2);
    entry(0x0112, short_format, recipe.orientation);
    entry(0x8769, long_format, camera_directory);
    number(recipe.has_thumbnail ? thumbnail_directory : 0, 4);

    const bool note_last = recipe.maker_note_last;
    number(3, 2);
    entry(0x927c, bytes_format, note_last ? values + thumbnail_size : values, note_size);
    entry(0xa002, long_format, recipe.width);
    entry(0xa003, long_format, recipe.height);
    number(0, 4);

    number(2, 2);
    entry(0x0201, long_format, note_last ? values : values + note_size);
    entry(0x0202, long_format, thumbnail_size);
    number(0, 4);

    if (note_last) {
        append(exif, recipe.has_thumbnail ? bytes_of(thumbnail) : Bytes(thumbnail_size));
    }
    append(exif, bytes_of(maker_note));
    if (recipe.has_thumbnail && !note_last) {
        append(exif, bytes_of(thumbnail));
    }
    return exif;
}

Bytes camera_exif_block(const std::string& interoperability_index) {
    Bytes exif = bytes_of({"MM\0*\0\0\0\x08", 8});
    const auto directory = [&](const std::vector<uint32_t>& entries) {  // Tag and format, count, value.
        append_number(exif, entries.size() / 3, 2);
        append(exif, png_numbers(entries));
        append_number(exif, 0, 4);
    };
    directory({0x87690004, 1, 26});
    directory({0xa0010003, 1, interoperability_index == "R98" ? 0x10000 : 0xffff0000, 0xa0050004, 1, 56});
    directory({0x00010002, 4, 0});
    std::copy_n(interoperability_index.begin(), 3, exif.end() - 8);
    return exif;
}

std::string xmp_packet(const std::string& attributes, const std::string& elements) {
    return "<?xpacket begin='' id='W5M0MpCehiHzreSzNTczkc9d'?><x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF>\n"
           "<rdf:Description rdf:about=\"\"" +
           attributes + "\n  xmp:Rating='4'><!-- <a> -->" + elements +
           "<dc:creator>Andr\xc3\xa9 <![CDATA[<b>]]> hdrgm:</dc:creator></rdf:Description>\n"
           "</rdf:RDF></x:xmpmeta>  <?xpacket end='w'?>";
}

Bytes with_jpeg_xmp(const Bytes& jpeg, const std::string& xmp) {
    return with_jpeg_segment(jpeg, 0xe1, bytes_of("http://ns.adobe.com/xap/1.0/" + ('\0' + xmp)));
}

PngChunk text_chunk(const std::string& keyword, const std::string& text, const std::string& name,
                    bool compressed) {
    Bytes data = bytes_of(keyword);
    if (name == "iTXt") {
        append(data, {0, compressed, 0, 0, 0});
    } else {
        append(data, Bytes(compressed ? 2 : 1));
    }
    append(data, compressed ? deflated(bytes_of(text)) : bytes_of(text));
    return {name, data};
}

PngChunk xmp_chunk(const std::string& xmp, const std::string& name, bool compressed) {
    return text_chunk("XML:com.adobe.xmp", xmp, name, compressed);
}

PngChunk raw_profile_chunk(const std::string& type, const Bytes& block, const std::string& name) {
    std::ostringstream text;
    text << '\n' << type << '\n' << std::setw(8) << block.size() << std::hex << std::setfill('0');
    for (std::size_t at = 0; at < block.size(); ++at) {
        text << (at % 36 == 0 ? "\n" : "") << std::setw(2) << int{block[at]};
    }
    return text_chunk("Raw profile type " + type, text.str() + '\n', name, name != "tEXt");
}

PngChunk profile_chunk(const Bytes& icc) {
    return {"iCCP", joined({'i', 'c', 'c', 0, 0}, deflated(icc))};
}

Bytes with_jpeg_picture_list(const Bytes& jpeg, const std::vector<uint32_t>& further_types) {
    constexpr uint32_t entry_size = 16;
    constexpr uint32_t list_position = 26;
    constexpr uint32_t primary_type = 0x030000;
    Bytes data = bytes_of({"MPF\0MM\0*\0\0\0\x08\0\1", 14});
    const auto list_size = static_cast<uint32_t>(entry_size * (1 + further_types.size()));
    append(data, png_numbers({0xb0020007, list_size, list_position, 0, primary_type, 0, 0, 0}));
    for (const uint32_t type : further_types) {
        append(data, png_numbers({type, 0, 0, 0}));
    }
    return with_jpeg_segment(jpeg, 0xe2, data);
}

Bytes with_jpeg_iptc(const Bytes& jpeg, const Bytes& iptc) {
    using namespace std::string_view_literals;
    Bytes data = bytes_of("Photoshop 3.0\0008BIM\4\14\2ab\0\0\0\0\11old thumb\0008BIM\4\4\0\0"sv);
    append_number(data, iptc.size(), 4);
    append(data, iptc);
    return with_jpeg_segment(jpeg, 0xed, data);
}

Bytes iptc_caption(const std::string& caption) {
    Bytes records{0x1c, 2, 0, 0, 2, 0, 4};
    if (!caption.empty()) {
        append(records, {0x1c, 2, 120});
        append_number(records, caption.size(), 2);
        append(records, bytes_of(caption));
    }
    return records;
}

Metadata with_profile(const Bytes& icc) {
    Metadata metadata;
    metadata.icc_profile = icc;
    return metadata;
}

Metadata with_chunks(const std::vector<PngChunk>& chunks) {
    Metadata metadata;
    metadata.png_colour_chunks = chunks;
    return metadata;
}

PngChunk gamma_chunk(double gamma) {
    return {"gAMA", png_numbers({static_cast<uint32_t>(100'000 / gamma)})};
}

Bytes display_p3_profile() {
    const cmsCIExyY white{0.3127, 0.3290, 1};
    const cmsCIExyYTRIPLE primaries{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
    cmsToneCurve* curve = cmsBuildGamma(nullptr, 2.2);
    const std::array<cmsToneCurve*, 3> curves{curve, curve, curve};
    cmsHPROFILE profile = cmsCreateRGBProfile(&white, &primaries, curves.data());
    cmsFreeToneCurve(curve);
    return close_to_bytes(profile);
}

Bytes srgb_profile() {
    return close_to_bytes(cmsCreate_sRGBProfile());
}

Bytes cyan_only_press_profile() {
    const auto lightness_from_cyan = [](const cmsUInt16Number* inks, cmsUInt16Number* lab, void*) {
        const cmsCIELab grey{100 - inks[0] / 655.35, 0, 0};
        cmsFloat2LabEncoded(lab, &grey);
        return cmsInt32Number{1};
    };
    cmsStage* table = cmsStageAllocCLut16bit(nullptr, 2, 4, 3, nullptr);
    cmsStageSampleCLut16bit(table, lightness_from_cyan, nullptr, 0);
    cmsPipeline* pipeline = cmsPipelineAlloc(nullptr, 4, 3);
    cmsPipelineInsertStage(pipeline, cmsAT_END, cmsStageAllocToneCurves(nullptr, 4, nullptr));
    cmsPipelineInsertStage(pipeline, cmsAT_END, table);
    cmsPipelineInsertStage(pipeline, cmsAT_END, cmsStageAllocToneCurves(nullptr, 3, nullptr));

    cmsHPROFILE profile = cmsCreateProfilePlaceholder(nullptr);
    cmsSetProfileVersion(profile, 4.3);
    cmsSetDeviceClass(profile, cmsSigOutputClass);
    cmsSetColorSpace(profile, cmsSigCmykData);
    cmsSetPCS(profile, cmsSigLabData);
    cmsWriteTag(profile, cmsSigAToB0Tag, pipeline);
    cmsPipelineFree(pipeline);
    return close_to_bytes(profile);
}

}  // namespace bromide::test
