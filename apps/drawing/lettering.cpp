#include "drawing/lettering.h"

#include <algorithm>
#include <string>

namespace bromide::app {

namespace {

/// A character, then its pen strokes with spaces between. A point is a column, 0 to 4, and a row: capitals
/// run from 0 to 6, small letters from 2, and tails to 8. A column written "a" to "e" marks a corner that
/// the pen rounds off.
constexpr std::string_view glyphs[] = {"A062046 1434",
                                       "B030020e0e323 0323e3e62606 0603",
                                       "C4130c0a0a6c63645",
                                       "D060010e0e61606",
                                       "E40000646 0333",
                                       "F400006 0333",
                                       "G41e020a0a626e64323",
                                       "H0006 4046 0343",
                                       "I1030 2026 1636",
                                       "J204044e6a605",
                                       "K0006 400314 1246",
                                       "L000646",
                                       "M0600234046",
                                       "N06004640",
                                       "O20a00204a626e64442e020",
                                       "P060020e0e32303",
                                       "Q20a00204a626e64442e020 2447",
                                       "R060020e0e32303 2346",
                                       "S41e020a0a3e3e626a605",
                                       "T0040 2026",
                                       "U0004a626e64440",
                                       "V002640",
                                       "W0016233640",
                                       "X0046 4006",
                                       "Y002340 2326",
                                       "Z00400646",
                                       "a1222e24446 4424a4a616d645",
                                       "b0006 0222e2e62606",
                                       "c4222a2a62646",
                                       "d4046 4222a2a62646",
                                       "e0444e2a2a62636",
                                       "f4030b01216 0232",
                                       "g4626a6a2224246e82818",
                                       "h0006 0222e24446",
                                       "i122226 1636 2020",
                                       "j123236d81808 3030",
                                       "k0006 3204 1436",
                                       "l102025c63646",
                                       "m060232e24346 2226",
                                       "n060222e24446",
                                       "o22a2a6e6e222",
                                       "p0802 0222e2e62606",
                                       "q4842 4222a2a62646",
                                       "r1216 14b23242",
                                       "s4222a2a4e4e62606",
                                       "t1014b63646 0242",
                                       "u0204a6264642",
                                       "v022642",
                                       "w0216233642",
                                       "x0246 4206",
                                       "y0226 4226b808",
                                       "z02420646",
                                       "020a00204a626e64442e020 1432",
                                       "1112026 1636",
                                       "201a020e0e30646",
                                       "301a020e0e323e3e626a605",
                                       "436300444",
                                       "54000030323e3e62606",
                                       "630a00304a6e6e32303",
                                       "7004016",
                                       "823a3a0e0e323a3a6e6e323",
                                       "916e64342e0a0a32343",
                                       ".2626",
                                       ",2617",
                                       ":2323 2626",
                                       "-1333",
                                       "+0444 2226",
                                       "_0747",
                                       "(30b2b537",
                                       ")10d2d517",
                                       "/4006",
                                       "%4006 0101 4545",
                                       "'2021",
                                       "?01a020e0e32324 2626",
                                       " "};

std::string_view glyph_of(char character) {
    const auto found = std::find_if(std::begin(glyphs), std::end(glyphs),
                                    [&](std::string_view glyph) { return glyph[0] == character; });
    return found != std::end(glyphs) ? found->substr(1) : glyph_of('?');
}

Point between(Point a, Point b, float share) {
    return {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/// A rounded corner is a parabola, which ends at the next point, or half way to it if that is rounded too.
Stroke trace(std::string_view points, Point origin) {
    const auto rounded = [&](std::size_t at) { return points[at] >= 'a'; };
    const auto point = [&](std::size_t at) {
        return Point{origin.x + 2.0F * (points[at] - (rounded(at) ? 'a' : '0')),
                     origin.y + 2.0F * (points[at + 1] - '0')};
    };
    Stroke stroke;
    for (std::size_t at = 0; at < points.size(); at += 2) {
        if (!rounded(at)) {
            stroke.push_back(point(at));
            continue;
        }
        const Point start = stroke.back(), corner = point(at);
        const Point end = between(corner, point(at + 2), rounded(at + 2) ? 0.5F : 1);
        for (const float share : {0.2F, 0.4F, 0.6F, 0.8F, 1.0F}) {
            stroke.push_back(between(between(start, corner, share), between(corner, end, share), share));
        }
    }
    return stroke;
}

/// One byte for each UTF-8 character, and at most `room` of them.
std::string fitted(std::string_view text, int room) {
    std::string letters;
    std::copy_if(text.begin(), text.end(), std::back_inserter(letters),
                 [](char byte) { return (byte & 0xc0) != 0x80; });
    const int excess = static_cast<int>(letters.size()) - room;
    return excess <= 0 ? letters : room < 2 ? "" : letters.replace(room / 2 - 1, excess + 2, "..");
}

}  // namespace

void draw_text(Canvas canvas, int left, int top, std::string_view text, const Colour& colour) {
    std::vector<Stroke> strokes;
    Point origin{left + 1.5F, top + 1.5F};
    for (const char character : fitted(text, (canvas.width() - left) / letter_width)) {
        const std::string_view glyph = glyph_of(character);
        for (std::size_t start = 0, end = 0; start < glyph.size(); start = end + 1) {
            end = std::min(glyph.find(' ', start), glyph.size());
            strokes.push_back(trace(glyph.substr(start, end - start), origin));
        }
        origin.x += letter_width;
    }
    draw_strokes(canvas, strokes, 1.6F, colour);
}

}  // namespace bromide::app
