// match_photo PHOTO LOOK OUTPUT

#include <bromide/bromide.h>
#include <bromide/io.h>

#include <iostream>

using namespace bromide;

int main(int argc, char** argv) {
    if (argc != 4) {
        std::cerr << "usage: match_photo PHOTO LOOK OUTPUT\n";
        return 2;
    }
    try {
        Device device = Device::open("auto");
        Image<uint8_t> photo = load<uint8_t>(argv[1]).to(device);
        Image<uint8_t> look = load<uint8_t>(argv[2]).to(device);
        std::vector<TransferFunction> curves = match(histogram(photo), histogram(look));
        save(transfer(photo, curves), argv[3]);

        Image<uint64_t> table = summed_area_table(photo);
        std::cout << "top left corner: " << box_sum(table, {0, 0, 8, 8}) / 64 << '\n';
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
