#include "xmp.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "text.h"

namespace bromide::io {
namespace {

/// How the names of some properties begin. XMP's writers keep to each namespace's customary prefix.
using Names = std::initializer_list<std::string_view>;

constexpr std::string_view spaces = " \t\r\n";
constexpr std::size_t nowhere = std::string_view::npos;

bool is_among(std::string_view name, Names names) {
    return std::any_of(names.begin(), names.end(), [&](auto start) { return starts_with(name, start); });
}

/// The position just after the next `mark`.
std::size_t after(std::string_view text, std::string_view mark, std::size_t from = 0) {
    const std::size_t at = text.find(mark, from);
    return at == nowhere ? nowhere : at + mark.size();
}

/// Moves the start tag that `text` begins with to `kept`, less some attributes. Fails if it is malformed.
bool take_start_tag(std::string_view& text, Names unwanted, std::string& kept) {
    for (std::size_t end = text.find_first_of(" \t\r\n>"); end != nowhere;) {
        const std::size_t name = text.find_first_not_of(spaces);
        if (!is_among(text.substr(name), unwanted)) {
            kept += text.substr(0, end);
        }
        text.remove_prefix(end);
        if (text.find_first_of(" \t\r\n/>") != 0) {
            return false;
        }
        const std::size_t stop = text.find_first_of("\"'>");
        if (stop != nowhere && text[stop] == '>') {
            kept += text.substr(0, stop + 1);
            text.remove_prefix(stop + 1);
            return true;
        }
        end = stop == nowhere ? nowhere : after(text, text.substr(stop, 1), stop + 1);
    }
    return false;
}

/// A property is an attribute or an element. Gives nothing unless XML with balanced tags is left.
std::optional<std::string> without(std::string_view text, Names unwanted) {
    std::string kept, discarded;
    int depth = 0;
    int unwanted_depth = 0;  // How many of the open elements are being left out.
    bool has_element = false;
    while (!text.empty() && depth >= 0) {
        const bool is_tag = text[0] == '<' && !is_among(text, {"<!", "<?"});
        if (is_tag && !starts_with(text, "</")) {
            const bool is_unwanted = unwanted_depth > 0 || is_among(text.substr(1), unwanted);
            std::string& out = is_unwanted ? discarded : kept;
            if (!take_start_tag(text, unwanted, out)) {
                return {};
            }
            const int opened = out[out.size() - 2] == '/' ? 0 : 1;
            depth += opened;
            unwanted_depth += is_unwanted ? opened : 0;
            has_element = has_element || !is_unwanted;
            continue;
        }
        const std::size_t end = text[0] != '<'                   ? std::min(text.find('<'), text.size())
                                : starts_with(text, "<!--")      ? after(text, "-->")
                                : starts_with(text, "<![CDATA[") ? after(text, "]]>")
                                                                 : after(text, ">");
        if (end == nowhere) {
            return {};
        }
        (unwanted_depth > 0 ? discarded : kept) += text.substr(0, end);
        text.remove_prefix(end);
        depth -= is_tag ? 1 : 0;
        unwanted_depth -= is_tag && unwanted_depth > 0 ? 1 : 0;
    }
    return has_element && depth == 0 ? std::optional(std::move(kept)) : std::nullopt;
}

}  // namespace

void remove_xmp_attachments(Metadata& metadata, Warnings& warnings) {
    std::string& xmp = metadata.xmp;
    if (xmp.empty()) {
        return;
    }
    xmp.resize(std::min(xmp.find('\0'), xmp.size()));  // Some writers pad with zeros, which XML forbids.
    const std::optional<std::string> alone = without(
        xmp, {"hdrgm:", "xmlns:hdrgm",
              "Container:", "GContainer:", "Device:", "GAudio:", "GDepth:", "GImage:", "GCamera:MotionPhoto",
              "GCamera:MicroVideo", "Camera:MotionPhoto", "xmpNote:HasExtendedXMP"});
    if (!alone) {
        warnings.emplace_back("the XMP is damaged, so it was dropped");
    } else if (*alone != xmp) {
        metadata.not_kept.emplace_back(
            "what the XMP points to (a gain map, depth map, video or extended XMP)");
    }
    xmp = without(alone.value_or(""), {"xmp:Thumbnails", "xap:Thumbnails"}).value_or("");
}

void remove_xmp_geometry(std::string& xmp) {
    xmp = without(xmp, {"tiff:Orientation", "tiff:ImageWidth", "tiff:ImageLength", "exif:PixelXDimension",
                        "exif:PixelYDimension", "mwg-rs:Regions", "MP:RegionInfo"})
              .value_or(xmp);
}

}  // namespace bromide::io
