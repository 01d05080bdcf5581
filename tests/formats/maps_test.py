"""GeoTIFFs, judged by GDAL: their place, bands, nodata, overviews and masks, and mosaics that stream."""

import unittest
from pathlib import Path

import numpy as np
import tifffile
from command_case import Case, read, scene, write
from tools import difference, gdal_info, matched, peak_mib, run


def write_map(name, pixels, options=""):
    tifffile.imwrite("plain.tif", pixels, photometric="minisblack", planarconfig="contig", metadata=None)
    # GDAL would call the last of four 8-bit bands alpha.
    options += " -co PHOTOMETRIC=MINISBLACK" if pixels.shape[2:] == (4,) and "PHOTOMETRIC" not in options else ""
    run(f"gdal_translate -q -a_srs EPSG:32633 -a_ullr 500000 4600000 504800 4597300 {options} plain.tif {name}")


def bands(seed, count, dtype=np.uint16):
    return np.dstack([scene(seed + i) for i in range(3)])[..., :count].astype(dtype)


class Maps(Case):
    def test_the_result_lies_in_the_same_place_and_old_statistics_go(self):
        write_map("in.tif", scene(1), "-stats -mo SENSOR=mine -co TILED=YES -co COMPRESS=DEFLATE")
        self.transfer("in.tif -r ref.png -o out.tif")
        before, after = gdal_info("in.tif"), gdal_info("out.tif")
        for key in ("coordinateSystem", "geoTransform", "metadata"):
            self.assertEqual(after[key], before[key])
        self.assertIn("STATISTICS_MEAN", str(before["bands"]))
        self.assertNotIn("STATISTICS_MEAN", str(after["bands"]))
        self.transfer("in.tif -r ref.png -o out.png", says="only a TIFF can hold its place on the map")

    def test_each_band_is_matched_alone_and_a_fourth_is_not_alpha(self):
        for count, options in ((2, ""), (4, "-co PHOTOMETRIC=RGB"), (7, "-co INTERLEAVE=BAND")):
            source, reference = bands(1, count) * 9, bands(4, count) * 20
            write_map("in.tif", source, options)
            write_map("ref.tif", reference)
            self.transfer("in.tif -r ref.tif -o out.tif")
            roles = [[band["colorInterpretation"] for band in gdal_info(name)["bands"]] for name in ("in.tif", "out.tif")]
            self.assertEqual(*roles)
            run("gdal_translate -q -co INTERLEAVE=PIXEL out.tif back.tif")
            self.assertLessEqual(difference(tifffile.imread("back.tif"), matched(source, reference)), 0.501)

    def test_bands_that_have_no_partner_stay(self):
        source = np.dstack([scene(1), scene(3)[..., :1]])
        tifffile.imwrite("four.tif", source, photometric="rgb", extrasamples=["unspecified"])
        for method, why in (("histogram", "the reference has no more"), ("linear", "red, green and blue")):
            self.transfer(f"four.tif -r ref.png --method {method} --preview sheet.png -o out.tif", says=why)
            wanted = np.dstack([self.result(f"in.png -r ref.png --method {method}"), source[..., 3]])
            self.assertEqual(difference(tifffile.imread("out.tif"), wanted), 0)
        self.transfer("ref.png -r four.tif -o first.png", says="only its first 3 bands counted")
        self.assertEqual(difference(read("first.png"), self.result("ref.png -r in.png")), 0)
        self.transfer("four.tif -r four.tif --preview sheet.png -o out.png", says="only a TIFF can hold 4 bands")
        self.assertEqual(difference(read("out.png"), scene(1)), 0)

    def test_alpha_need_not_be_the_last_band(self):
        source = bands(1, 5, np.uint8)
        source[:, :80, 3] = 0
        tifffile.imwrite("in.tif", source, photometric="rgb", extrasamples=["unassalpha", "unspecified"])
        write_map("ref.tif", bands(4, 4, np.uint8))
        self.transfer("in.tif -r ref.tif -o out.tif")
        result, colours = tifffile.imread("out.tif"), [0, 1, 2, 4]
        self.assertEqual(difference(result[..., 3], source[..., 3]), 0)
        self.assertLessEqual(difference(result[:, 80:, colours], matched(source[:, 80:, colours], bands(4, 4))), 0.501)

    def test_each_file_has_its_own_nodata(self):
        for dtype, ours, theirs in ((np.uint8, 0, 255), (np.int16, -9999, 0), (np.float32, -3.4e38, np.nan), (np.float32, np.nan, -1)):
            for count in (1, 3, 4):
                with self.subTest(dtype=dtype, nodata=ours, bands=count):
                    source, reference = bands(1, count, dtype), bands(4, count, dtype) // 2
                    source[:30], reference[50:] = ours, theirs
                    write_map("in.tif", source.squeeze(), f"-a_nodata {ours}")
                    write_map("ref.tif", reference.squeeze(), f"-a_nodata {theirs}")
                    self.transfer("in.tif -r ref.tif -o out.tif")
                    self.assertEqual(*(gdal_info(name)["bands"][0]["noDataValue"] for name in ("in.tif", "out.tif")))
                    result = tifffile.imread("out.tif").reshape(source.shape)
                    np.testing.assert_array_equal(result[:30], source[:30])
                    self.assertLess(np.abs(result[30:] - matched(source[30:], reference[:50])).mean(), 0.5)

    def test_no_band_gains_or_loses_a_hole(self):
        source = scene(1)
        source[:10], source[20:25, :, 1] = 0, 0
        write_map("in.tif", source, "-a_nodata 0")
        write("dark.png", (scene(2).astype(int) - [110, 0, 0]).clip(0).astype(np.uint8))
        self.transfer("in.tif -r dark.png -o out.tif")
        np.testing.assert_array_equal(tifffile.imread("out.tif") == 0, source == 0)

    def test_nodata_in_one_band_stays_out_of_the_others(self):
        for dtype, nodata in ((np.int16, -9999), (np.float32, -3.4e38)):
            source = scene(1).astype(dtype)
            source[:20, :, 0], source[15:30, :, 2] = nodata, nodata
            write_map("in.tif", source, f"-a_nodata {nodata}")
            for method in ("histogram", "linear", "light"):
                self.transfer(f"in.tif -r in.tif --method {method} -o out.tif")
                result = tifffile.imread("out.tif")
                np.testing.assert_array_equal(result == dtype(nodata), source == dtype(nodata))
                self.assertLess(np.abs(result - source).mean(), 1)

    def test_the_flag_takes_the_files_own_levels(self):
        source = scene(1)[..., 0].astype(np.uint16) * 16
        source[:9] = 4095
        write_map("in.tif", source, "-co NBITS=12 -a_nodata 7")
        self.transfer("in.tif -r ref.png --nodata 4095 -o out.tif", 0)
        self.assertEqual(gdal_info("out.tif")["bands"][0]["noDataValue"], 4095)
        np.testing.assert_array_equal(tifffile.imread("out.tif") == 4095, source == 4095)

    def test_overviews_take_no_colour_from_hidden_pixels(self):
        source = np.full((90, 160, 4), 200, np.uint8)
        source[:, :51] = 0
        tifffile.imwrite("in.tif", source, photometric="rgb", extrasamples=["unassalpha"], metadata=None)
        run("gdaladdo -q in.tif 2 4")
        self.transfer("in.tif -r ref.png --strength 0 -o out.tif")
        for page in tifffile.TiffFile("out.tif").pages:
            pixels = page.asarray()
            self.assertEqual(set(pixels[pixels[..., 3] > 0][:, :3].flat), {200})

    def test_tiles_that_are_left_out_are_nodata(self):
        source = scene(1)[..., 0].astype(np.int16)
        source[:32, :64] = -5
        write_map("in.tif", source, "-a_nodata -5 -co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=32 -co SPARSE_OK=YES")
        self.assertIn(0, tifffile.TiffFile("in.tif").pages[0].databytecounts)
        self.transfer("in.tif -r in.tif -o out.tif")
        self.assertEqual(difference(tifffile.imread("out.tif"), source), 0)

    def test_overviews_are_made_anew_without_nodata(self):
        source = scene(1, 320, 200)
        source[:, :101] = 0
        write_map("in.tif", source, "-a_nodata 0 -of COG -co BLOCKSIZE=128")
        self.transfer("in.tif -r ref.png -o out.tif")
        self.assertEqual(*(gdal_info(name)["bands"][0]["overviews"] for name in ("in.tif", "out.tif")))
        whole, half, quarter = (page.asarray() for page in tifffile.TiffFile("out.tif").pages)
        for small, step, most in ((half, 2, 0.5), (quarter, 4, 1)):
            means = np.ma.masked_equal(whole, 0).reshape(200 // step, step, 320 // step, step, 3).mean((1, 3))
            self.assertLessEqual(difference(small[:, 104 // step :], means.filled(0)[:, 104 // step :]), most)
            np.testing.assert_array_equal(small == 0, means.mask)

    def test_a_mask_hides_its_pixels_and_stays_a_mask(self):
        alpha = np.full((90, 160, 1), 255, np.uint8)
        alpha[:, :53] = 0
        write_map("in.tif", np.dstack([scene(1), alpha]), "-b 1 -b 2 -b 3 -mask 4 --config GDAL_TIFF_INTERNAL_MASK YES")
        run("gdaladdo -q in.tif 2")
        self.transfer("in.tif -r ref.png -o out.tif")
        self.assertEqual(*(gdal_info(name)["bands"] for name in ("in.tif", "out.tif")))
        run("gdal_translate -q -b mask out.tif mask.tif")
        np.testing.assert_array_equal(tifffile.imread("mask.tif") > 0, alpha[..., 0] > 0)
        self.assertLessEqual(difference(tifffile.imread("out.tif", key=0)[:, 53:], matched(scene(1)[:, 53:], read("ref.png"))), 0.501)

    def test_files_beside_the_picture_are_named(self):
        tifffile.imwrite("in.tif", scene(1))
        for name, says in (("in.tfw", "copy in.tfw to out.tfw"), ("in.tif.msk", "to out.tif.msk"), ("out.tif.ovr", "delete it")):
            Path(name).touch()
            self.transfer("in.tif -r ref.png -o out.tif", says=says)


class Mosaics(Case):
    """These are just too large to be read whole."""

    def test_streaming_gives_the_pixels_of_the_whole_in_little_memory(self):
        small = scene(1, 500, 410).astype(np.uint16) * 200
        tifffile.imwrite("small.tif", small)
        self.transfer("small.tif -r ref.png -o wanted.tif")
        mosaic, wanted = (np.tile(pixels, (20, 5, 1)) for pixels in (small, tifffile.imread("wanted.tif")))
        self.assertGreater(mosaic.nbytes, 110 << 20)
        for options in (
            {"tile": (256, 256), "compression": "zstd", "compressionargs": {"level": 1}},
            {"planarconfig": "separate", "byteorder": ">"},
            {"rowsperstrip": 5000, "compression": "zstd", "compressionargs": {"level": 1}},
        ):
            with self.subTest(**options):
                planar = "planarconfig" in options
                tifffile.imwrite("in.tif", np.moveaxis(mosaic, -1, 0) if planar else mosaic, photometric="rgb", **options)
                self.assertLess(peak_mib("in.tif -r ref.png --threads 2 -o out.tif"), 100)
                result = tifffile.imread("out.tif")
                np.testing.assert_array_equal(np.moveaxis(result, 0, -1) if planar else result, wanted)
        self.assertLess(peak_mib("small.tif -r in.tif --threads 2 -o back.tif"), 100)
        np.testing.assert_array_equal(tifffile.imread("back.tif"), small)

    def test_margins_and_masks_reach_across_strips(self):
        mosaic = np.tile(scene(1, 500, 410).astype(np.uint16) * 200, (20, 5, 1))
        tifffile.imwrite("in.tif", mosaic, tile=(512, 512))
        write("mask.png", np.tri(*mosaic.shape[:2], dtype=np.uint8) * 255, compress_level=1)
        line = "in.tif -r ref.png --method natural --keep-detail --dither --mask mask.png --confine"
        self.transfer(line + " -o streamed.tif")
        # A preview brings the whole picture into memory.
        self.transfer(line + " --preview sheet.png -o whole.tif")
        self.assertEqual(Path("streamed.tif").read_bytes(), Path("whole.tif").read_bytes())


if __name__ == "__main__":
    unittest.main()
