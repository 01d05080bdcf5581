#include "arguments.h"
#include "grading.h"
#include "status.h"

using namespace bromide;
using namespace bromide::c_api;

namespace {

void require_table_size(int size) {
    detail::require_between("table", "its size", size, 2, ColourGrid::most_size);
}

}  // namespace

bromide_look* c_api::borrowed_look(Look look) {
    return new bromide_look{Grader().borrow(std::move(look))};
}

void bromide_look_free(bromide_look* look) {
    delete look;
}

bromide_status bromide_look_get_choice(const bromide_look* look, bromide_method* method,
                                       const char** reason) {
    return guarded([&] { write_choice(required(look, "look").grade.choice, method, reason); });
}

bromide_status bromide_look_adjust(const bromide_look* look, float strength, bromide_part only,
                                   bromide_look** adjusted) {
    return guarded([&] {
        auto& made = cleared(adjusted, "adjusted");
        Grade grade = required(look, "look").grade;
        GradeOptions options;
        options.strength = strength;
        options.only = only_of(only, "look");
        grade.prepared = Grader(options).borrow(grade.look()).prepared;
        made = new bromide_look{std::move(grade)};
    });
}

bromide_status bromide_look_to_table(const bromide_look* look, int size, float* rgb) {
    return guarded([&] {
        float* next = &required(rgb, "rgb");
        require_table_size(size);
        for (const Colour& node : sample_grid(required(look, "look").grade.look(), size).nodes) {
            next = std::copy(node.begin(), node.end(), next);
        }
    });
}

bromide_status bromide_look_from_table(int size, const float* rgb, bromide_look** look) {
    return guarded([&] {
        auto& made = cleared(look, "look");
        const float* next = &required(rgb, "rgb");
        require_table_size(size);
        Look table;
        table.grid = ColourGrid::identity(size);
        for (Colour& node : table.grid.nodes) {
            node = {next[0], next[1], next[2]};
            next += 3;
        }
        made = borrowed_look(std::move(table));
    });
}
