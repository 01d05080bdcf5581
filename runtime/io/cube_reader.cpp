#include <bromide/cube.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>
#include <utility>

#include "byte_source.h"
#include "cube_format.h"
#include "file_errors.h"
#include "text.h"

namespace bromide {
namespace io {
namespace {

using Words = std::vector<std::string_view>;

/// Far above the format's 250 bytes. It stops a file of another kind from filling the memory.
constexpr std::size_t longest_line = std::size_t{1} << 20;

/// Leaves a float room for the difference of two.
constexpr double largest_number = 1e37;

[[noreturn]] void refuse(std::size_t line, const std::string& cause) {
    throw Error(ErrorCode::file_format, "line " + std::to_string(line) + ": " + cause);
}

std::string quote(std::string_view word) {
    constexpr std::size_t most = 40;
    return '"' + plain_ascii(word.substr(0, most)) + (word.size() > most ? "...\"" : "\"");
}

std::string in_capitals(std::string_view word) {
    std::string capitals(word);
    for (char& c : capitals) {
        c = std::toupper(c, std::locale::classic());
    }
    return capitals;
}

/// Video range puts black at 64 and white at 940, of 1023.
void from_video_range(Colour& colour) {
    for (float& value : colour) {
        value = static_cast<float>((value * 1023.0 - 64) / (940 - 64));
    }
}

/// One end of a table's domain, and the line that gave it.
struct Bound {
    Colour value;
    std::size_t line = 0;
};

struct Domain {
    Bound min{{0, 0, 0}};
    Bound max{{1, 1, 1}};
};

struct Table {
    int size = 0;
    Domain domain;
};

class CubeParser {
public:
    /// Takes the text in pieces of any size. A line ends in LF, CRLF or CR.
    void feed(std::string_view text) {
        for (const char character : text) {
            if (character != '\n' && character != '\r') {
                append(character);
            } else if (character == '\r' || previous_ != '\r') {
                end_line();
            }
            previous_ = character;
        }
    }

    Look finish() {
        end_line();
        if (rows_wanted() == 0) {
            throw Error(ErrorCode::file_format, "not a .cube file: it has no LUT_3D_SIZE or LUT_1D_SIZE");
        }
        if (rows_.size() < rows_wanted()) {
            refuse(last_used_line_,
                   "the table ends after " + std::to_string(rows_.size()) + " of its " + rows_named());
        }
        if (video_range_out_) {
            std::for_each(rows_.begin() + (cube_.size != 0 ? shaper_.size : 0), rows_.end(),
                          from_video_range);
        }
        Look look;
        for (int c = 0; c < 3 && shaper_.size != 0; ++c) {
            std::vector<float> values(shaper_.size);
            std::transform(rows_.begin(), rows_.begin() + shaper_.size, values.begin(),
                           [c](const Colour& row) { return row[c]; });
            look.curves.push_back(
                {std::move(values), shaper_.domain.min.value[c], shaper_.domain.max.value[c]});
        }
        if (cube_.size != 0) {
            rows_.erase(rows_.begin(), rows_.begin() + shaper_.size);
            look.grid = {cube_.size, std::move(rows_), cube_.domain.min.value, cube_.domain.max.value};
        }
        return look;
    }

private:
    void append(char character) {
        if (character == '\0') {
            refuse(line_, "not a .cube file, which is ASCII or UTF-8 text: this is binary or UTF-16");
        }
        if (text_.size() == longest_line) {
            refuse(line_, "not a .cube file: the line is over 1 MiB long");
        }
        text_ += character;
    }

    void end_line() {
        split_line();
        if (!words_.empty()) {
            const std::string_view first = words_[0];
            const std::string name = first[0] > '9' ? in_capitals(first) : "";
            if (!name.empty() && name[0] >= 'A' && name[0] <= 'Z' && name != "NAN" && name != "INF") {
                read_keyword(name);
            } else {
                read_row();
            }
            last_used_line_ = line_;
        }
        text_.clear();
        ++line_;
    }

    void split_line() {
        constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
        const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
        std::string_view text = std::string_view(text_).substr(0, text_.find('#'));
        if (line_ == 1 && text.substr(0, byte_order_mark.size()) == byte_order_mark) {
            text.remove_prefix(byte_order_mark.size());
        }
        words_.clear();
        for (auto end = text.begin();;) {
            const auto start = std::find_if_not(end, text.end(), is_space);
            if (start == text.end()) {
                return;
            }
            end = std::find_if(start, text.end(), is_space);
            words_.push_back(text.substr(start - text.begin(), end - start));
        }
    }

    double number(std::string_view word) const {
        const char* end = word.data() + word.size();
        const bool has_plus = word.size() > 1 && word[0] == '+' && word[1] != '-';
        double value = 0;
        const auto [stop, error] = std::from_chars(word.data() + (has_plus ? 1 : 0), end, value);
        if (stop != end) {
            const bool has_comma = word.find(',') != std::string_view::npos;
            refuse(line_,
                   quote(word) + " is not a number" +
                       (has_comma ? "; a .cube file has decimal points, and spaces between numbers" : ""));
        }
        if (error != std::errc() || !(std::abs(value) <= largest_number)) {
            refuse(line_, quote(word) + " is not a finite number within 1e37 of zero");
        }
        return value;
    }

    /// The line's words from `first` on, which must be `count` numbers.
    Colour numbers(std::size_t first, std::size_t count) const {
        Colour values{};
        for (std::size_t i = 0; i < count && first + i < words_.size(); ++i) {
            values[i] = static_cast<float>(number(words_[first + i]));
        }
        if (words_.size() != first + count) {
            refuse(line_, (first == 0 ? "a row" : std::string(words_[0])) + " takes " +
                              std::to_string(count) + (count == 1 ? " number" : " numbers") + ", not " +
                              std::to_string(words_.size() - first));
        }
        return values;
    }

    void read_keyword(const std::string& name) {
        if (name == "TITLE" || name == "BMD_TITLE") {  // The second is in Blackmagic's own tables.
            return;
        }
        if (name == size_keyword(true)) {
            read_size(shaper_, most_curve_size);
        } else if (name == size_keyword(false)) {
            read_size(cube_, ColourGrid::most_size);
        } else if (name == "DOMAIN_MIN") {
            set(domain_.min, {numbers(1, 3), line_});
        } else if (name == "DOMAIN_MAX") {
            set(domain_.max, {numbers(1, 3), line_});
        } else if (name == "LUT_1D_INPUT_RANGE") {
            read_range(shaper_.domain);
        } else if (name == "LUT_3D_INPUT_RANGE") {
            read_range(cube_.domain);
        } else if (name == "LUT_IN_VIDEO_RANGE" || name == "LUT_OUT_VIDEO_RANGE") {
            numbers(1, 0);
            (name == "LUT_IN_VIDEO_RANGE" ? video_range_in_ : video_range_out_) = true;
        } else {
            refuse(line_, quote(words_[0]) + " is not a .cube keyword");
        }
        if (!rows_.empty()) {
            refuse(line_, name + " must come before the rows");
        }
    }

    void read_size(Table& table, int most) {
        const std::string name(words_[0]);
        const float size = numbers(1, 1)[0];
        if (table.size != 0) {
            refuse(line_, name + " is given twice");
        }
        if (size < 2 || size > static_cast<float>(most) || size != std::floor(size)) {
            refuse(line_, name + " must be a whole number from 2 to " + std::to_string(most) + ", not " +
                              quote(words_[1]));
        }
        table.size = static_cast<int>(size);
    }

    void read_range(Domain& domain) {
        const Colour ends = numbers(1, 2);
        set(domain.min, {{ends[0], ends[0], ends[0]}, line_});
        set(domain.max, {{ends[1], ends[1], ends[1]}, line_});
    }

    static void set(Bound& bound, const Bound& given) {
        if (given.line == 0) {
            return;
        }
        if (bound.line != 0 && bound.value != given.value) {
            const auto [earlier, later] = std::minmax(bound.line, given.line);
            refuse(later, "this input range contradicts the one on line " + std::to_string(earlier));
        }
        bound = given;
    }

    /// What is said of the file's input goes to the table that takes that input.
    void end_header() {
        Domain& first = shaper_.size != 0 ? shaper_.domain : cube_.domain;
        set(first.min, domain_.min);
        set(first.max, domain_.max);
        if (video_range_in_) {
            from_video_range(first.min.value);
            from_video_range(first.max.value);
        }
        check_domain(shaper_, "LUT_1D_INPUT_RANGE is given, but no LUT_1D_SIZE");
        check_domain(cube_, "LUT_3D_INPUT_RANGE is given, but no LUT_3D_SIZE");
    }

    static void check_domain(const Table& table, const char* if_stray) {
        const auto& [min, max] = table.domain;
        const std::size_t line = std::max(min.line, max.line);
        if (table.size == 0 && (min.value != Domain().min.value || max.value != Domain().max.value)) {
            refuse(line, if_stray);
        }
        for (int c = 0; c < 3; ++c) {
            if (max.value[c] < min.value[c] || !std::isnormal(max.value[c] - min.value[c])) {
                refuse(line, "the input range's minimum must be below its maximum");
            }
        }
    }

    /// Memory grows with the rows that are there, whatever size is claimed.
    void read_row() {
        const Colour row = numbers(0, 3);
        if (rows_wanted() == 0) {
            refuse(line_, "LUT_3D_SIZE or LUT_1D_SIZE must come before the rows");
        }
        if (rows_.size() == rows_wanted()) {
            refuse(line_, "the table has more than its " + rows_named());
        }
        if (rows_.empty()) {
            end_header();
        }
        rows_.push_back(row);
    }

    std::size_t rows_wanted() const { return shaper_.size + cube_.size * cube_.size * cube_.size; }
    std::string rows_named() const { return std::to_string(rows_wanted()) + " rows"; }

    std::string text_;
    Words words_;
    char previous_ = 0;
    std::size_t line_ = 1;
    std::size_t last_used_line_ = 0;

    Table shaper_;
    Table cube_;
    Domain domain_;
    bool video_range_in_ = false;
    bool video_range_out_ = false;
    std::vector<Colour> rows_;
};

}  // namespace
}  // namespace io

Look load_cube(const std::filesystem::path& path) {
    return io::naming_file(path, [&] {
        io::FileSource file(path);
        io::refuse_if_empty(file);
        io::CubeParser parser;
        std::string piece(std::size_t{64} << 10, '\0');
        while (const std::size_t count = file.read(piece.data(), piece.size())) {
            parser.feed({piece.data(), count});
        }
        file.check();
        return parser.finish();
    });
}

Look parse_cube(std::string_view text, const std::string& name) {
    return io::naming_file(std::filesystem::u8path(name), [&] {
        io::CubeParser parser;
        parser.feed(text);
        return parser.finish();
    });
}

}  // namespace bromide
