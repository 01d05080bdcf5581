"""TIFFs of several pages, as sources and as references."""

import unittest

import numpy as np
import tifffile
from command_case import Case, read, scene
from tools import difference, matched

STACK = np.stack([scene(1) // 2 + 20 * i for i in range(5)])


def pooled(stack):
    return stack.reshape(1, -1, 3)


class Stacks(Case):
    def setUp(self):
        super().setUp()
        tifffile.imwrite("stack.tif", STACK)

    def test_pages_are_pooled_by_default_on_both_sides(self):
        references = np.stack([scene(2), scene(3) // 2])
        tifffile.imwrite("refs.tif", references)
        self.transfer("stack.tif -r refs.tif --save-lut look.cube --lut-1d -o out.tif")
        result = tifffile.imread("out.tif")
        self.assertLessEqual(difference(pooled(result), matched(pooled(STACK), pooled(references))), 0.501)
        self.transfer("stack.tif --lut look.cube -o again.tif")
        self.assertLessEqual(difference(tifffile.imread("again.tif"), result), 1)

    def test_each_page_may_get_its_own_look(self):
        self.transfer("stack.tif -r ref.png --sequence each -o out.tif")
        for page, result in zip(STACK, tifffile.imread("out.tif"), strict=True):
            self.assertLessEqual(difference(result, matched(page, read("ref.png"))), 0.501)
        self.transfer("stack.tif -r ref.png --sequence each --save-lut look.cube", 1, "need --sequence pooled")

    def test_a_batch_pools_each_stack_alone_unless_it_is_told_otherwise(self):
        self.transfer("stack.tif in.png -r ref.png -o apart")
        self.assertEqual(difference(read("apart/in.png"), self.result("in.png -r ref.png")), 0)
        self.assertLessEqual(difference(pooled(tifffile.imread("apart/stack.tif")), matched(pooled(STACK), read("ref.png"))), 0.501)
        self.transfer("stack.tif in.png -r ref.png --sequence pooled -o together")
        results = np.concatenate([tifffile.imread("together/stack.tif"), read("together/in.png")[None]])
        self.assertLessEqual(difference(pooled(results), matched(pooled(np.concatenate([STACK, scene(1)[None]])), read("ref.png"))), 0.501)

    def test_flicker_is_removed(self):
        stack = np.stack([(scene(1) * (0.9 + 0.08 * (i % 2))).astype(np.uint8) for i in range(12)])
        tifffile.imwrite("in.tif", stack)
        self.transfer("in.tif --sequence smooth -o out.tif")
        self.assertLess(tifffile.imread("out.tif").mean((1, 2, 3)).std(), stack.mean((1, 2, 3)).std() / 5)

    def test_pages_may_differ_in_size_and_kind(self):
        pages = [scene(1), scene(2, 40, 30)[..., 0], scene(3, 20, 50).astype(np.uint16) * 257]
        with tifffile.TiffWriter("in.tif") as file:
            for page in pages:
                file.write(page, metadata=None)
        self.transfer("in.tif -r ref.png -o out.tif")
        for page, result in zip(pages, tifffile.TiffFile("out.tif").pages, strict=True):
            self.assertEqual((result.shape, result.dtype), (page.shape, page.dtype))
            self.assertLess(result.asarray().mean(), 0.8 * page.mean())

    def test_a_microscope_keeps_its_axes(self):
        stack = STACK[:4].transpose(0, 3, 1, 2).astype(np.uint16)
        for options in ({"imagej": True}, {"ome": True, "photometric": "minisblack"}):
            tifffile.imwrite("in.tif", stack, metadata={"axes": "ZCYX"}, **options)
            self.transfer("in.tif -r in.tif -o out.tif")
            series = tifffile.TiffFile("out.tif").series[0]
            self.assertEqual(series.axes, "ZCYX")
            np.testing.assert_array_equal(series.asarray(), stack)

    def test_a_microscopes_palette_only_tints_it(self):
        green = np.outer([0, 256, 0], np.arange(256)).astype(np.uint16)
        tifffile.imwrite("in.tif", STACK[..., 0], imagej=True, colormap=green, metadata={"min": 10, "max": 90})
        tifffile.imwrite("ref.tif", scene(2)[..., 0])
        self.transfer("in.tif -r ref.tif -o out.tif")
        result = tifffile.TiffFile("out.tif")
        np.testing.assert_array_equal(result.pages[0].colormap, green)
        self.assertNotIn("max", result.imagej_metadata)
        self.assertLessEqual(difference(result.asarray().reshape(1, -1, 1), matched(STACK[..., 0].reshape(1, -1, 1), scene(2)[..., :1])), 0.501)

    def test_another_format_gets_the_first_page_and_a_warning(self):
        self.transfer("stack.tif -r ref.png --strength 0 -o out.png", says="only the first")
        self.assertEqual(difference(read("out.png"), STACK[0]), 0)


if __name__ == "__main__":
    unittest.main()
