#include <map>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "peer.h"

namespace {

using namespace bromide;
using namespace bromide::bench;

/// Unsigned 32-bit samples count as signed, which wrap alike.
int depth_of(SampleType type) {
    static const std::map<SampleType, int> depths{
        {SampleType::uint8, CV_8U},  {SampleType::uint16, CV_16U},  {SampleType::uint32, CV_32S},
        {SampleType::int32, CV_32S}, {SampleType::float32, CV_32F}, {SampleType::float64, CV_64F}};
    return depths.count(type) != 0 ? depths.at(type) : -1;
}

cv::Mat wrap(const PeerImage& image) {
    return {image.height, image.width, CV_MAKETYPE(depth_of(image.type), image.channels), image.pixels,
            image.stride_bytes};
}

Peer histogram(const PeerTask& task) {
    const cv::Mat image = wrap(task.inputs[0]);
    const PeerImage out = task.output;
    const float top = image.depth() == CV_32F ? 1 : static_cast<float>(out.width);
    const auto counts = std::make_shared<std::vector<cv::Mat>>(image.channels());
    return {"OpenCV",
            [=] {
                const float range[] = {0, top};
                const float* ranges = range;
                for (int c = 0; c < image.channels(); ++c) {
                    cv::calcHist(&image, 1, &c, cv::noArray(), (*counts)[c], 1, &out.width, &ranges);
                }
            },
            [=] {
                for (int c = 0; c < image.channels(); ++c) {
                    std::copy_n((*counts)[c].ptr<float>(), out.width, out.row<uint64_t>(c));
                }
            }};
}

}  // namespace

void bromide_add_peers(const PeerTask& task, std::vector<Peer>& peers) {
    if (task.backend != Backend::host || task.inputs.empty() || depth_of(task.inputs[0].type) < 0) {
        return;
    }
    cv::setNumThreads(task.threads);
    if (task.op == "histogram") {
        peers.push_back(histogram(task));
    }
    if (depth_of(task.output.type) < 0) {
        return;
    }
    const cv::Mat in = wrap(task.inputs[0]), out = wrap(task.output);
    if (task.op == "curve" && in.depth() == CV_8U) {
        peers.push_back({"OpenCV", [=, table = wrap(task.inputs[1])] { cv::LUT(in, table, out); }});
    } else if (task.op == "table") {
        peers.push_back({"OpenCV", [=] { cv::integral(in, out, out.depth()); }});
    } else if (task.op == "transpose") {
        peers.push_back({"OpenCV", [=] { cv::transpose(in, out); }});
    } else if (const std::string blur = "blur r"; task.op.rfind(blur, 0) == 0) {
        // OpenCV mirrors the image where Bromide clips the window, so results differ near the edges.
        const int side = 2 * std::stoi(task.op.substr(blur.size())) + 1;
        peers.push_back({"OpenCV", [=] { cv::blur(in, out, {side, side}); }});
    } else if (task.op == "add") {
        peers.push_back({"OpenCV", [=, second = wrap(task.inputs[1])] { cv::add(in, second, out); }});
    }
}
