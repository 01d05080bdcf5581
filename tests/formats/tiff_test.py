"""Each way in which a TIFF stores its pixels and its metadata, judged by tifffile and Pillow."""

import itertools
import os
import unittest
from pathlib import Path

import numpy as np
import tifffile
from command_case import Case, read, scene, write
from PIL import Image, ImageCms, ImageOps
from PIL.TiffImagePlugin import IFDRational
from tools import difference, matched, run

PHOTO = scene(1, 157, 91)


def pixels_of(name):
    with tifffile.TiffFile(name) as file:
        page = file.pages[0]
        return np.moveaxis(page.asarray(), 0, -1) if page.axes.startswith("S") else page.asarray()


def storage_of(name):
    with tifffile.TiffFile(name) as file:
        page = file.pages[0]
        facts = (page.dtype, page.bitspersample, page.compression, page.predictor, page.planarconfig, page.photometric)
        return (*facts, page.tilewidth, page.tilelength, page.extrasamples, file.byteorder, file.is_bigtiff)


class Storage(Case):
    def test_every_layout_is_matched_and_kept(self):
        kinds = itertools.product((None, (32, 48)), ("contig", "separate"), "<>", (np.uint8, np.uint16))
        compressions = itertools.cycle((None, "lzw", "zlib", "packbits", "zstd"))
        for index, ((tile, planar, order, dtype), compression) in enumerate(zip(kinds, compressions)):
            with self.subTest(tile=tile, planar=planar, order=order, dtype=dtype, compression=compression):
                scale = 1 if dtype == np.uint8 else 251
                source, reference = PHOTO.astype(dtype) * scale, (scene(2) // 2).astype(dtype) * scale
                tifffile.imwrite("ref.tif", reference)
                tifffile.imwrite(
                    "in.tif", source if planar == "contig" else np.moveaxis(source, -1, 0), photometric="rgb", tile=tile,
                    rowsperstrip=20, planarconfig=planar, byteorder=order, bigtiff=index % 3 == 0, compression=compression,
                    predictor=compression in ("lzw", "zlib") and index % 2 == 0,
                )
                self.transfer("in.tif -r ref.tif -o out.tif")
                self.assertEqual(storage_of("out.tif"), storage_of("in.tif"))
                self.assertLessEqual(difference(pixels_of("out.tif"), matched(source, reference)), 0.501)

    def test_signed_samples_and_floats_are_matched_by_their_values(self):
        cases = ((np.int8, 1, 1), (np.int16, 100, 1), (np.float16, 0.25, 0.3), (np.float32, 7.5, 1), (np.float64, 7.5, 1))
        for (dtype, scale, most), order in itertools.product(cases, "<>"):
            with self.subTest(dtype=dtype, order=order):
                source = ((PHOTO - 110.0) * scale).astype(dtype)
                reference = ((scene(2) - 150.0) * scale / 2).astype(dtype)
                tifffile.imwrite("in.tif", source, photometric="rgb", byteorder=order, compression="zlib", predictor=True)
                tifffile.imwrite("ref.tif", reference, photometric="rgb")
                says = "precision of 32-bit" if dtype == np.float64 else ""
                self.transfer("in.tif -r ref.tif --strength 0 -o same.tif", says=says)
                self.assertEqual(difference(pixels_of("same.tif"), source), 0)
                self.transfer("in.tif -r ref.tif -o out.tif", says=says)
                self.assertEqual(storage_of("out.tif"), storage_of("in.tif"))
                self.assertLess(np.abs(pixels_of("out.tif") - matched(source, reference)).mean(), most)

    def test_odd_depths_keep_their_white(self):
        for bits in (1, 2, 4, 10, 12, 14):
            with self.subTest(bits=bits):
                white = 2**bits - 1
                levels = (PHOTO[..., 0] / 255 * white).round().astype(np.uint16)
                tifffile.imwrite("whole.tif", levels)
                run(f"gdal_translate -q -ot {'Byte' if bits < 8 else 'UInt16'} -co NBITS={bits} whole.tif in.tif")
                self.transfer("in.tif -r in.png --strength 0 -o out.png")
                shown = read("out.png") / (255 if bits < 8 else 65535)
                self.assertLess(difference(shown, levels / white), 1e-4)
                self.transfer("in.tif -r in.png --strength 0 -o out.tif", says="widened to 8 bits" if bits < 8 else "")
                self.assertEqual(storage_of("out.tif")[1], max(bits, 8))
                run("gdal_translate -q -ot UInt16 -co NBITS=16 out.tif back.tif")
                self.assertEqual(difference(pixels_of("back.tif"), levels * (255 // white if bits < 8 else 1)), 0)

    def test_other_colour_models_look_as_they_do_in_pillow(self):
        picture = Image.fromarray(PHOTO)
        picture.quantize(200).save("palette.tif")
        picture.convert("CMYK").save("cmyk.tif")
        picture.convert("YCbCr").save("ycbcr.tif", compression="tiff_lzw")
        picture.convert("1").save("fax.tif", compression="group4")
        tifffile.imwrite("inverted.tif", PHOTO[..., 0], photometric="miniswhite")
        tifffile.imwrite("jpeg.tif", PHOTO, compression="jpeg", tile=(64, 64))
        for name, says in dict(palette="", cmyk="CMYK", ycbcr="", fax="widened", inverted="", jpeg="").items():
            with self.subTest(name=name):
                self.transfer(f"{name}.tif -r ref.png --strength 0 -o out.tif", says=says)
                wanted, found = (np.asarray(Image.open(f).convert("RGB")) for f in (f"{name}.tif", "out.tif"))
                self.assertLessEqual(difference(wanted, found), 1)

    def test_jpeg_compression_becomes_deflate_unless_a_quality_is_given(self):
        for tile in (None, (64, 64)):
            tifffile.imwrite("in.tif", PHOTO, compression="jpeg", tile=tile)
            self.transfer("in.tif -r ref.png -o exact.tif")
            self.assertEqual(storage_of("exact.tif")[2], tifffile.COMPRESSION.ADOBE_DEFLATE)
            self.transfer("in.tif -r ref.png --quality 90 -o lossy.tif")
            self.assertEqual(storage_of("lossy.tif"), storage_of("in.tif"))
            for lossy in (pixels_of("lossy.tif"), read("lossy.tif")):
                self.assertLess(np.abs(lossy - pixels_of("exact.tif").astype(int)).mean(), 2)

    def test_both_kinds_of_alpha_stay_and_hide_their_pixels(self):
        alpha = np.tile(np.linspace(-100, 255, 157).clip(0).astype(np.uint8), (91, 1))[..., None]
        write("in.png", np.dstack([PHOTO, alpha]))
        wanted = self.result("in.png -r ref.png")[..., :3]
        for kind, weight in (("unassalpha", 1), ("assocalpha", alpha / 255)):
            stored = (np.dstack([PHOTO * weight, alpha]) * 257.0).round().astype(np.uint16)
            tifffile.imwrite("in.tif", stored, photometric="rgb", extrasamples=[kind])
            self.transfer("in.tif -r ref.png -o out.tif")
            self.assertEqual(storage_of("out.tif"), storage_of("in.tif"))
            result = pixels_of("out.tif") / 257
            self.assertEqual(difference(result[..., 3:], alpha), 0)
            self.assertLess(np.abs(result[..., :3] - wanted * weight)[alpha[..., 0] > 0].mean(), 1)

    def test_threads_and_pipes_change_no_byte(self):
        tifffile.imwrite("in.tif", scene(1, 1500, 700), compression="lzw")
        self.transfer("in.tif -r ref.png --threads 1 -o one.tif")
        self.transfer("- -r ref.png --threads 5 -o - >piped.tif", before="cat in.tif |")
        self.assertEqual(Path("one.tif").read_bytes(), Path("piped.tif").read_bytes())


class Tags(Case):
    def test_orientation_is_kept_in_a_tiff_and_applied_in_a_png(self):
        for orientation in range(1, 9):
            tifffile.imwrite("in.tif", PHOTO, extratags=[(274, "H", 1, orientation)])
            picture = Image.fromarray(PHOTO)
            picture.getexif()[274] = orientation
            self.assertEqual(difference(self.result("in.tif -r ref.png --strength 0"), np.asarray(ImageOps.exif_transpose(picture))), 0)
            self.transfer("in.tif -r ref.png --strength 0 -o out.tif")
            self.assertEqual(difference(pixels_of("out.tif"), PHOTO), 0)
            self.assertEqual(tifffile.TiffFile("out.tif").pages[0].tags[274].value, orientation)

    def test_metadata_goes_from_jpeg_through_tiff_and_back(self):
        exif = Image.Exif()
        exif.update({271: "Maker", 315: "Artist", 274: 6})
        exif.get_ifd(0x8769).update({33434: IFDRational(1, 250), 36867: "2020:01:02 03:04:05"})
        exif.get_ifd(0x8825).update({1: "N", 2: (48.0, 51.0, 29.5)})
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        xmp = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><a>b</a></x:xmpmeta>'
        write("in.jpg", PHOTO, exif=exif, icc_profile=profile, xmp=xmp, dpi=(300, 150))
        self.transfer("in.jpg -r ref.png -o a.tif")
        self.transfer("a.tif -r ref.png -o b.tif")
        self.transfer("b.tif -r ref.png -o out.jpg")
        tags = tifffile.TiffFile("b.tif").pages[0].tags
        self.assertEqual([tags[n].value for n in (271, 274, 282, 283, 700, 34675)], ["Maker", 6, (300, 1), (150, 1), xmp, profile])
        self.assertEqual(tags[34665].value["ExposureTime"], (1, 250))
        result = Image.open("out.jpg")
        self.assertEqual((result.info["icc_profile"], result.info["xmp"], result.info["dpi"]), (profile, xmp, (300, 150)))
        for directory in (0x8769, 0x8825):
            self.assertEqual(result.getexif().get_ifd(directory), Image.open("in.jpg").getexif().get_ifd(directory))

    def test_private_tags_and_exact_resolutions_stay_and_layers_are_named(self):
        extra = [(65000, "d", 2, (1.5, -2.5)), (65001, "s", 0, "note"), (33723, 7, 8, b"\x1c\x02\x78\x00\x03abc"), (37724, 7, 9, b"old pixel")]
        tifffile.imwrite("in.tif", PHOTO, byteorder=">", extratags=extra, resolution=((1000, 3), (7, 9)), resolutionunit="CENTIMETER")
        self.transfer("in.tif -r ref.png -o out.tif", says="Photoshop's layers")
        before, after = (tifffile.TiffFile(name).pages[0].tags for name in ("in.tif", "out.tif"))
        for number in (65000, 65001, 33723, 270, 282, 283, 296):
            self.assertEqual(after[number].value, before[number].value)
        self.assertNotIn(37724, after)


class BadFiles(Case):
    def refused(self, data, says, more=""):
        Path("bad.tif").write_bytes(data)
        Path("out.tif").write_bytes(b"earlier")
        names = sorted(os.listdir())
        for line in ("bad.tif -r ref.png", "in.png -r bad.tif"):
            message = self.transfer(f"{line} -o out.tif {more}", 1, says)
            self.assertEqual((message.count("\n"), message.count("bad.tif")), (1, 1), message)
        self.assertEqual((Path("out.tif").read_bytes(), sorted(os.listdir())), (b"earlier", names))

    def test_a_truncated_file(self):
        tifffile.imwrite("first.tif", PHOTO, compression="zlib", rowsperstrip=8)
        self.transfer("first.tif -r ref.png -o last.tif")
        for name in ("first.tif", "last.tif"):
            whole = Path(name).read_bytes()
            for size in (3, 7, 20, len(whole) // 2):
                self.refused(whole[:size], "truncated")

    def test_damaged_pixels(self):
        tifffile.imwrite("in.tif", PHOTO, compression="zlib")
        whole = Path("in.tif").read_bytes()
        self.refused(whole[:-9000] + b"\xff" * 9000, "damaged")

    def test_an_oversized_file(self):
        tifffile.imwrite("in.tif", np.zeros((200, 200), np.uint8))
        self.refused(Path("in.tif").read_bytes(), "over the limit", "--max-pixels 20000")
        with tifffile.TiffFile("in.tif", mode="r+") as file:
            for number in (256, 257):
                file.pages[0].tags[number].overwrite(2_000_000_000)
        self.refused(Path("in.tif").read_bytes(), "over the limit")

    def test_what_cannot_be_read_is_named(self):
        for says, pixels, options in (
            ("32-bit integers", PHOTO.astype(np.int32), {"photometric": "rgb"}),
            ("complex", PHOTO[..., 0].astype(np.complex64), {}),
            ("raw file", PHOTO, {"extratags": [(50706, "B", 4, (1, 4, 0, 0))]}),
            ("lists only the first", np.zeros((5, 8, 8), np.uint8), {"imagej": True, "truncate": True}),
        ):
            tifffile.imwrite("in.tif", pixels, **options)
            self.refused(Path("in.tif").read_bytes(), says)


if __name__ == "__main__":
    unittest.main()
