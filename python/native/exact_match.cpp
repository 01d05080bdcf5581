#include "array.h"
#include "pickling.h"

namespace bromide::python {

template <>
struct Fields<ValueCounts> {
    static void list(Archive& archive, ValueCounts& values) {
        archive(values.type, values.cleared_bits, values.patterns, values.counts);
    }
};

namespace {

std::vector<ValueCounts> count(const Array& image, const std::optional<Array>& mask) {
    const detail::RawView chosen = mask ? mask->view() : detail::RawView();
    return detail::count_values(image.view(), image.type(), mask ? &chosen : nullptr);
}

bool has_negative_integers(const ValueCounts& values) {
    for (std::size_t i = 0; i < values.patterns.size(); ++i) {
        if (values.counts[i] > 0 && values.patterns[i] >> (8 * values.type.bytes - 1) != 0) {
            return values.type.kind == NumberType::Kind::signed_integer;
        }
    }
    return false;
}

nb::bytes match(const ValueCounts& source, const ValueCounts& reference) {
    const std::vector<double> results = [&] {
        const RunningCall running;
        return matched_values(source, reference);
    }();
    return nb::bytes(results.data(), results.size() * sizeof(double));
}

/// `results` holds elements of the output's type.
void replace(const Array& image, const std::vector<const ValueCounts*>& values,
             const std::vector<nb::bytes>& results, const Array& out) {
    std::vector<detail::Replacements> channels;
    for (std::size_t c = 0; c < values.size(); ++c) {
        if (values[c] == nullptr || results.at(c).size() != values[c]->patterns.size() * out.type().bytes) {
            throw nb::value_error("each value needs one result");
        }
        channels.push_back({values[c], results[c].data()});
    }
    const RunningCall running;
    detail::replace_values(image.view(), channels, out.view());
}

}  // namespace

void bind_exact_match(nb::module_& module) {
    bind_counts<ValueCounts>(module, "ValueCounts")
        .def(nb::init<>())
        .def("has_negative_integers", &has_negative_integers);
    module.def("count_values", &count, nb::arg("image"), nb::arg("mask").none(), Unlocked());
    module.def("matched_values", &match);
    module.def("replace_values", &replace);
}

}  // namespace bromide::python
