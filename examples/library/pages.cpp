// pages INPUT REFERENCE OUTPUT: matches each page of a TIFF to a reference, with only a strip of the page in
// memory at a time.

#include <bromide/grading.h>
#include <bromide/pages.h>

#include <iostream>

using namespace bromide;

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "usage: pages INPUT REFERENCE OUTPUT\n";
        return 2;
    }
    Reference reference;
    reference.add(load_photo(argv[2]).view());

    PageReader reader(argv[1]);
    PageWriter writer(argv[3]);
    while (std::optional<Page> page = reader.next()) {
        const Grader grader = Grader().with_nodata(std::optional<float>(page->metadata.nodata));
        const TiledPicture strips = page->strips();
        const Grade fitted = grader.fit(grader.measure(strips).colours, reference);
        writer.begin_page(page->height(), page->metadata);
        grader.apply(strips, fitted, [&](const Box&, ConstPixelView rows) { writer.write_rows(rows); });
    }
    const Warnings warnings = writer.commit();

    for (const std::string& warning : warnings) {
        std::cerr << warning << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
