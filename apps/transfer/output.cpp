#include "transfer/output.h"

#include <bromide/convert.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "common/file_options.h"
#include "transfer/bands.h"
#include "transfer/faults.h"

namespace bromide::app {

namespace fs = std::filesystem;

namespace {

/// A map viewer leaves an .aux.xml beside every file that it shows. It matters only if it has one of these.
bool holds_only_statistics(const fs::path& sidecar) {
    if (sidecar.extension() != ".xml") {
        return false;
    }
    std::string xml;
    std::getline(std::ifstream(sidecar), xml, '\0');
    constexpr std::array facts{"<SRS", "<GeoTransform", "<NoDataValue", "<GCPList"};
    return std::none_of(facts.begin(), facts.end(),
                        [&](const char* fact) { return xml.find(fact) != std::string::npos; });
}

/// GIS programs keep some of a picture's facts in files beside it.
Warnings warnings_of_sidecars(const fs::path& source, const fs::path& output) {
    std::error_code absent;
    Warnings warnings;
    const auto beside = [](fs::path picture, const std::string& ending) {
        // These two follow the whole name, and the others take the place of its extension.
        return (ending == ".msk" || ending == ".aux.xml" ? picture : picture.replace_extension()) += ending;
    };
    for (const auto& [ending, what] : {std::pair{".tfw", "place on the map"},
                                       {".prj", "projection"},
                                       {".RPB", "camera model"},
                                       {"_RPC.TXT", "camera model"},
                                       {".msk", "mask, which was not used here"},
                                       {".aux.xml", "further facts, which were not used here"}}) {
        if (fs::exists(beside(source, ending), absent) && !fs::exists(beside(output, ending), absent) &&
            !holds_only_statistics(beside(source, ending))) {
            warnings.push_back(std::string("to keep its ") + what + ", copy " +
                               beside(source, ending).u8string() + " to " +
                               beside(output, ending).u8string());
        }
    }
    if (const fs::path overviews = fs::u8path(output.u8string() + ".ovr"); fs::exists(overviews, absent)) {
        warnings.push_back(overviews.u8string() + " holds the overviews of an earlier file, so delete it");
    }
    return warnings;
}

}  // namespace

template <class Step>
void Output::or_stop_the_batch(const Step& step) const {
    try {
        step();
    } catch (const FileError& error) {
        if (is_batch(options_) && (error.affects_folder() || error.cause() == std::errc::file_too_large)) {
            throw JobFailure(error.what() + std::string("; the job stops here. Once that is mended, "
                                                        "the same command with --skip-existing finishes it"));
        }
        throw;
    }
}

Output::Output(const SourceFile& file, const Input& input, const TransferOptions& options,
               PictureReader& reader, int threads)
    : file_(file), options_(options), name_(file.output == standard_stream ? "stdout" : file.output) {
    SaveOptions saving = options.saving;
    saving.threads = threads;
    or_stop_the_batch([&] {
        if (input.clip() != nullptr) {
            clip_.emplace(*input.clip(), fs::u8path(file.output), options.clips);
            frames_as_stored_ = input.clip()->orientation();
        } else if (file.output == standard_stream) {
            format_ = format_to_write(options.format, file.source, reader);
            pages_.emplace(*format_, for_stdout_, name_, saving);
        } else {
            pages_.emplace(fs::u8path(file.output), saving);
            format_ = output_format(file.output);
        }
    });
    if (input.is_sequence() && !takes_several()) {
        warnings_.emplace_back("only a TIFF can hold several pages, so it has only the first");
    }
    if (format_ == FileFormat::tiff && file.output != standard_stream) {
        warnings_ = warnings_of_sidecars(fs::u8path(file.source), fs::u8path(file.output));
    }
}

void Output::warn_of_losses(const Page& page) {
    const PixelFormat& pixels = page.format();
    if (const int colours = pixels.colour_count(); !is_grey_or_rgb(colours)) {
        warnings_.push_back("only a TIFF can hold " + std::to_string(colours) + " bands, so it has only " +
                            its_first_bands(as_grey_or_rgb(colours)));
    }
    if (pixels.type != SampleType::uint8 && pixels.type != SampleType::uint16) {
        warnings_.push_back(std::string("only a TIFF can hold ") + to_string(pixels.type) +
                            " samples, so they were clamped to black and white");
    }
    if (options_.grading.nodata &&
        (format_ == FileFormat::jpeg || (format_ == FileFormat::webp && page.metadata.is_lossy))) {
        warnings_.push_back(std::string(format_ == FileFormat::jpeg ? "JPEG" : "this WebP") +
                            " is lossy, so not all nodata pixels keep their value");
    }
}

void Output::begin_page(const Page& page) {
    if (!takes_several()) {
        warn_of_losses(page);
    }
    frames_as_graded_ = page.metadata.orientation();
    if (pages_) {
        pages_->begin_page(page.height(), page.metadata);
    }
}

void Output::write_rows(ConstPixelView rows) {
    or_stop_the_batch([&] {
        const int colours = rows.format().colour_count();
        if (clip_ && frames_as_graded_ != frames_as_stored_) {
            PixelBuffer on_host(rows.width(), rows.height(), rows.format());
            convert(rows, on_host);
            clip_->write(reoriented(on_host, frames_as_graded_, frames_as_stored_));
        } else if (clip_) {
            clip_->write(rows);
        } else if (takes_several() || is_grey_or_rgb(colours)) {
            pages_.value().write_rows(rows);
        } else {
            pages_.value().write_rows(first_bands(rows, as_grey_or_rgb(colours)));
        }
    });
}

void Output::commit() {
    or_stop_the_batch([&] { warn(clip_ ? clip_->commit() : pages_.value().commit()); });
    if (file_.output == standard_stream) {
        write_to_stdout(for_stdout_);
    }
    for (const std::string& warning : warnings_) {
        warn({name_ + ": " + warning});
    }
}

}  // namespace bromide::app
