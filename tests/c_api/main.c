#include "check.h"

int main(void) {
    test_pixels();
    test_primitives();
    test_grading();
    test_arguments();
    return passed();
}
