#!/usr/bin/env bash
# Fuzzes the file readers and writers under ASan and UBSan.
#   fuzz.sh BUILD                           a brief run of each target, from a fixed seed
#   fuzz.sh BUILD TARGET [LIBFUZZER ARG...]  cube, jpeg, png, tiff, exif or xmp; its corpus is kept for the next run
set -euo pipefail

root=$(readlink -f "$(dirname "$0")/../..")
build=$(readlink -f "$1")
mkdir -p "$build/fuzz"
cd "$build/fuzz"

# Position-independent programs collide with clang 14's ASan on kernels that randomise 32 address bits.
flags=(-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -no-pie)
if ! clang++ "${flags[@]}" -x c++ - -o probe <<<'extern "C" int LLVMFuzzerTestOneInput() { return 0; }'; then
    echo "skipped: this needs clang and its libFuzzer (libclang-rt-dev)"
    exit 77
fi

if [[ ! -e fuzzer || -n $(find "$root"/{include,runtime/io,tests/fuzz} -newer fuzzer) ]]; then
    # As one unit, the standard headers are compiled once.
    printf '#include "%s"\n' "$root"/runtime/io/{*,tiff/*,clips/containers,system/linux_*,system/posix_files}.cpp "$root/tests/fuzz/targets.cpp" >all.cpp
    read -ra libraries <<<"$(pkg-config --cflags --libs libjpeg libpng zlib lcms2 libexif)"
    clang++ -std=c++17 -gline-tables-only "${flags[@]}" -I"$root"/{include,runtime,runtime/io} all.cpp "$build/lib/libbromide.a" \
        -DBROMIDE_WITH_{TIFF=1,WEBP=0,HEIF=0} -DBROMIDE_FILE_OF_tiff='"libtiff.so"' "${libraries[@]}" -o fuzzer
fi
"$build/bin/write_fuzz_seeds" seeds

fuzz() {
    ./fuzzer "--target=$1" -max_len=4096 -timeout=25 "${@:2}" "seeds/$1"
}

if (($# > 1)); then
    mkdir -p "corpus/$2"
    fuzz "${@:2}" "corpus/$2"
else
    for target in cube jpeg png tiff exif xmp; do
        rm -rf brief && mkdir brief
        fuzz "$target" -seed=1 -runs=2000 -print_funcs=0 brief
    done
fi
