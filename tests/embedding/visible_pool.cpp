// ThreadSanitizer cannot see the locks of Halide's pool, so under it parallel loops run on plain threads.

#include <cstdint>
#include <future>

extern "C" int bromide_halide_do_par_for(void* context, int (*task)(void*, int, uint8_t*), int first,
                                         int count, uint8_t* closure) {
    const auto every_other = [=](int start) {
        int status = 0;
        for (int index = start; index < first + count && status == 0; index += 2) {
            status = task(context, index, closure);
        }
        return status;
    };
    std::future<int> other = std::async(std::launch::async, every_other, first + 1);
    const int status = every_other(first);
    return status != 0 ? status : other.get();
}
