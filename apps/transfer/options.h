#pragma once

#include <bromide/clips.h>
#include <bromide/cube.h>
#include <bromide/sequence_grader.h>

#include <string>
#include <utility>
#include <vector>

namespace bromide::app {

inline constexpr const char* transfer_name = "transfer";

/// The words that --method takes. The method `pair` is asked for with --before.
inline std::vector<std::pair<std::string, Method>> method_names() {
    return {{"auto", Method::automatic},
            {"natural", Method::natural},
            {"light", Method::light},
            {"local", Method::local},
            {"histogram", Method::histogram},
            {"linear", Method::linear},
            {"distribution", Method::distribution}};
}

/// The command line. An empty name is a file that was not given.
struct TransferOptions {
    std::vector<std::string> sources;
    std::vector<std::string> references;
    std::string before;
    std::string lut;
    /// One of colour_space_names(). Without it, a table takes samples as they are stored.
    std::string lut_space;
    bool as_stored = false;
    std::string output;

    /// It has no masks, since those are still to be read from the files below.
    GradeOptions grading;
    std::string mask;
    std::vector<std::string> reference_masks;

    /// Whether to suggest `--method auto` if the first photo looks unlike the reference.
    bool may_hint = false;

    std::string save_lut;
    CubeOptions cube;
    std::string preview;

    Sequence sequence = Sequence::each;
    Sequence sequence_in_file = Sequence::pooled;  ///< For the pages of a stack, or the frames of a clip.
    int neighbours = 15;
    std::string format;
    bool skip_existing = false;

    std::string device = "auto";
    LoadOptions loading;
    SaveOptions saving;
    ClipOptions clips;

    /// Whether one look goes to all the sources without their being measured.
    bool has_fixed_look() const { return !lut.empty() || !before.empty(); }
};

}  // namespace bromide::app
