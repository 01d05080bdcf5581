// Only comments, the size and the rows are written: every other keyword is misread by some program.

#include <bromide/cube.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <random>

#include "atomic_file.h"
#include "cube_format.h"
#include "file_errors.h"
#include "text.h"

namespace bromide {
namespace io {
namespace {

int default_curve_size(const Look& look) {
    constexpr std::size_t fine_enough = 4096;
    std::size_t size = look.input_curves.empty() && look.output_curves.empty() ? 2 : most_curve_size;
    for (const TransferFunction& curve : look.curves) {
        const bool corners_on_rows = curve.source_min == 0 && curve.source_max == 1 &&
                                     curve.values.size() == look.curves[0].values.size();
        size = std::max({size, curve.values.size(), corners_on_rows ? 0 : fine_enough});
    }
    return static_cast<int>(std::min<std::size_t>(size, most_curve_size));
}

int checked_size(const Look& look, const CubeOptions& options) {
    if (options.one_dimensional && !look.is_per_channel()) {
        throw Error(ErrorCode::invalid_argument, "this look mixes the channels, so it needs a 3-D table");
    }
    if (options.size == 0) {
        return options.one_dimensional ? default_curve_size(look) : std::max(33, look.grid.size);
    }
    const int most = options.one_dimensional ? most_curve_size : ColourGrid::most_size;
    if (options.size < 2 || options.size > most) {
        throw Error(ErrorCode::invalid_argument, "the table's size must be 2 to " + std::to_string(most) +
                                                     ", not " + std::to_string(options.size));
    }
    return options.size;
}

/// Readers clamp after they interpolate. A table that leaves it to them keeps the corner where a colour
/// reaches black or white between two nodes.
Colour table_entry(const Look& look, const std::array<double, 3>& input) {
    Colour colour{static_cast<float>(input[0]), static_cast<float>(input[1]), static_cast<float>(input[2])};
    const bool is_curves_and_grid =
        look.is_global() && look.input_curves.empty() && look.output_curves.empty();
    if (look.only != Only::all || look.strength != 1 || !is_curves_and_grid) {
        return look(colour);
    }
    for (std::size_t c = 0; c < look.curves.size(); ++c) {
        colour[c] = static_cast<float>(look.curves[c](input[c]));
    }
    colour = look.grid.size != 0 ? look.grid(colour) : colour;
    for (float& value : colour) {
        constexpr float far_outside = 1e6F;  // Keeps a number short enough for every reader.
        value = std::fmin(std::fmax(value, -far_outside), far_outside);
    }
    return colour;
}

Look as_curves(const Look& look, int size) {
    Look table{std::vector<TransferFunction>(3, {std::vector<float>(size)}), {}};
    for (int row = 0; row < size; ++row) {
        const double level = row / (size - 1.0);
        const Colour entry = table_entry(look, {level, level, level});
        for (int c = 0; c < 3; ++c) {
            table.curves[c].values[row] = entry[c];
        }
    }
    return table;
}

Look as_grid(const Look& look, int size) {
    Look table{{}, ColourGrid::identity(size)};
    for (Colour& node : table.grid.nodes) {
        node = table_entry(look, {node[0], node[1], node[2]});
    }
    return table;
}

/// In levels of 255, over every 8-bit grey, which shows all that curves can do, and a spread of colours.
float largest_miss(const Look& table, const Look& look) {
    std::minstd_rand random;
    float largest = 0;
    for (int probe = 0; probe < 20'000; ++probe) {
        Colour colour{};
        for (float& value : colour) {
            value = static_cast<float>(probe < 256 ? probe : random() % 256) / 255;
        }
        const Colour got = table(colour), wanted = look(colour);
        for (int c = 0; c < 3; ++c) {
            largest = std::max(largest, 255 * std::abs(got[c] - wanted[c]));
        }
    }
    return largest;
}

Warnings judge(const Look& table, const Look& look, int size) {
    const long miss = std::lround(std::ceil(largest_miss(table, look)));
    if (miss <= 2) {
        return {};
    }
    const char* cure = table.is_per_channel()  ? "a larger size comes closer"
                       : look.is_per_channel() ? "a 1-D table holds such steep curves exactly"
                       : size < 65             ? "a larger size, such as 65, comes closer"
                                               : "a larger size or a gentler look comes closer";
    return {"a table of size " + std::to_string(size) + " misses the look by up to " + std::to_string(miss) +
            " levels of 255; " + cure};
}

void write_line(AtomicFile& file, std::string line) {
    line += '\n';
    file.write(line.data(), line.size());
}

/// Adobe's limit for a line is 250 bytes, and ffmpeg reads the rest of a longer one as a line of its own.
void write_comment(AtomicFile& file, std::string_view comment) {
    constexpr std::size_t width = 200;
    for (std::size_t start = 0, end = 0; start < comment.size(); start = end + 1) {
        end = std::min(comment.find('\n', start), comment.size());
        const std::string line = plain_ascii(comment.substr(start, end - start));
        for (std::size_t at = 0; at < line.size(); at += width) {
            write_line(file, "# " + line.substr(at, width));
        }
    }
}

void write_row(AtomicFile& file, const Colour& row, int decimals) {
    std::array<char, 96> text{};
    char* end = text.data();
    for (const float value : row) {
        end = std::to_chars(end, &text.back(), value, std::chars_format::fixed, decimals).ptr;
        *end++ = ' ';
    }
    end[-1] = '\n';
    file.write(text.data(), end - text.data());
}

void write_rows(AtomicFile& file, const Look& table) {
    for (const Colour& node : table.grid.nodes) {
        write_row(file, node, 9);
    }
    // With 14 decimals even half of a 16-bit level reads back as the same float, and so rounds the same way.
    const std::vector<TransferFunction>& curves = table.curves;
    for (std::size_t row = 0; !curves.empty() && row < curves[0].values.size(); ++row) {
        write_row(file, {curves[0].values[row], curves[1].values[row], curves[2].values[row]}, 14);
    }
}

}  // namespace
}  // namespace io

Warnings save_cube(const Look& look, const std::filesystem::path& path, const CubeOptions& options) {
    Warnings warnings = io::naming_file(path, [&] {
        validate(look);
        const int size = io::checked_size(look, options);
        io::AtomicFile file(path);
        const Look table = options.one_dimensional ? io::as_curves(look, size) : io::as_grid(look, size);
        io::write_comment(file, options.comment);
        io::write_line(file, io::size_keyword(options.one_dimensional) + (" " + std::to_string(size)));
        io::write_rows(file, table);
        file.commit();
        return io::judge(table, look, size);
    });
    io::name_file_in(warnings, path);
    return warnings;
}

}  // namespace bromide
