#include "devices/early_launch.h"

#include <string_view>

namespace bromide::detail::cuda {

std::string for_early_launch(std::string ptx) {
    const std::size_t header = ptx.find(".version");
    ptx.replace(header, ptx.find(".address_size") - header, ".version 7.8\n.target sm_90\n");

    for (std::size_t at = 0; (at = ptx.find(".entry ", at)) != std::string::npos;) {
        at = ptx.find('{', at) + 1;
        ptx.insert(at, " griddepcontrol.wait;");
    }

    // Such a load promises that its data never changes while the kernel lives, so it could pass the wait.
    constexpr std::string_view unchanging = "ld.global.nc";
    for (std::size_t at = 0; (at = ptx.find(unchanging, at)) != std::string::npos;) {
        ptx.replace(at, unchanging.size(), "ld.global");
    }
    return ptx;
}

}  // namespace bromide::detail::cuda
