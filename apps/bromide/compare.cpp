#include <bromide/convert.h>
#include <bromide/io.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "commands.h"
#include "common/file_options.h"
#include "common/messages.h"
#include "common/pictures.h"
#include "sheet/sheet.h"

namespace bromide::app {

namespace {

struct Options {
    std::string first;
    std::string second;
    std::string sheet;
    LoadOptions loading;
    SaveOptions saving;
};

/// A file's upright pixels with white at 1, and the level that white had in the file.
struct Picture {
    Image<float> pixels;
    double white = 0;

    Picture(const std::string& path, PictureReader& reader) {
        Photo photo = reader.load(path);
        report_warnings("bromide", photo.warnings);
        make_upright(photo);
        pixels = Image<float>(photo.width(), photo.height(), photo.channels());
        convert(photo.view(), pixels);
        white = full_scale(photo.view().format().type);
    }
};

void compare(const Options& options) {
    refuse_stdin_twice({options.first, options.second});
    refuse_to_overwrite(options.first, options.sheet);
    refuse_to_overwrite(options.second, options.sheet);
    PictureReader reader(options.loading);
    const Picture first(options.first, reader), second(options.second, reader);
    if (size_of(first.pixels) != size_of(second.pixels)) {
        throw Error(ErrorCode::shape_mismatch, shown_name(options.first) + " is " + size_of(first.pixels) +
                                                   ", but " + shown_name(options.second) + " is " +
                                                   size_of(second.pixels));
    }
    const Comparison comparison = compare_pictures(first.pixels, second.pixels);
    const double white = std::max(first.white, second.white);
    if (!options.sheet.empty()) {
        const auto title = [](const std::string& path) {
            return std::filesystem::path(shown_name(path)).filename().string();
        };
        const std::vector<Panel> panels{{title(options.first), first.pixels},
                                        {title(options.second), second.pixels}};
        save(draw_sheet(panels, comparison, white), options.sheet, options.saving);
    }
    std::printf("largest error: %.0f of %.0f\nPSNR: %.2f dB\n", comparison.largest_error * white, white,
                comparison.psnr());
}

}  // namespace

void add_compare_command(CLI::App& app) {
    const auto options = std::make_shared<Options>();
    CLI::App& command = *app.add_subcommand("compare", "Measure and draw how two pictures differ");
    command.add_option("A", options->first, "A picture, or - for stdin")->type_name("FILE")->required();
    command.add_option("B", options->second, "Another, of the same size")->type_name("FILE")->required();
    command.add_option("-o,--output", options->sheet, "A sheet of both pictures and their difference")
        ->type_name("FILE")
        ->check(check_output_name);
    add_codec_options(command, options->loading, options->saving);
    command.callback([options] { compare(*options); });
}

}  // namespace bromide::app
