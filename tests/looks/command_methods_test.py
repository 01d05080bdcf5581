"""command_methods_test.py TRANSFER: the methods for pictures that differ in content, and sequences of them."""

import os
import unittest
from pathlib import Path

import numpy as np
from command_case import TRANSFER, Case, contents, decoded, encoded, p3_levels, read, write, write_p3
from PIL import Image

WIDTH, HEIGHT = 240, 160


def place(seed, width=WIDTH, height=HEIGHT, tint=(1, 1, 1)):
    """Patches of colour with shading and texture at several scales, as a photo has."""
    random = np.random.default_rng(seed)

    def noise(cell, channels, resample=Image.BICUBIC):
        planes = random.normal(size=(channels, height // cell + 1, width // cell + 1)).astype(np.float32)
        return np.stack([Image.fromarray(plane).resize((width, height), resample) for plane in planes], -1)

    levels = 120 + 22 * noise(30, 3, Image.NEAREST) + 26 * noise(40, 1) + 12 * noise(9, 1) + 5 * noise(3, 1)
    return to_bytes(levels.clip(15, 235) * tint)


def to_bytes(levels):
    return levels.round().clip(0, 255).astype(np.uint8)


def lit(pixels, gains):
    return to_bytes(encoded(decoded(pixels / 255) * gains) * 255)


def edited(pixels):
    levels = pixels / 255
    grey = levels.mean(-1, keepdims=True)
    return to_bytes(255 * (grey + 0.6 * (levels - grey)) ** np.array([0.8, 1, 1.15]))


def psnr(a, b):
    return 10 * np.log10(255**2 / max(np.mean((a - b.astype(int)) ** 2), 1e-9))


def write_turned(name, upright, orientation):
    """Stores the pixels so that a viewer that obeys this EXIF orientation shows them upright."""
    turns = {1: 0, 2: 0, 3: 2, 4: 2, 5: 1, 6: 1, 7: 3, 8: 3}[orientation]
    stored = np.rot90(upright[:, ::-1] if orientation in (2, 4, 5, 7) else upright, turns)
    exif = Image.Exif()
    exif[0x0112] = orientation
    write(name, stored.copy(), exif=exif)


class Scenes(Case):
    def setUp(self):
        super().setUp()
        wide = place(1, WIDTH + 60)
        self.truth = wide[:, :WIDTH].copy()
        write("truth.png", self.truth)
        write("warm.png", lit(self.truth, (1.1, 0.8, 0.55)))
        write("moved.png", wide[:, 60:].copy())
        write("unlike.png", place(2, tint=(0.25, 0.5, 1)) // 2)


class Methods(Scenes):
    def test_light_takes_the_light_and_not_the_content(self):
        reference = read("moved.png")
        reference[20:120, 100:200] = (230, 200, 20)
        write("jacket.png", to_bytes(reference))
        self.assertGreater(psnr(self.result("warm.png -r jacket.png --method light"), self.truth), 36)
        self.assertLess(psnr(self.result("warm.png -r jacket.png"), self.truth), 26)

    def test_local_removes_a_patch_s_cast_and_keeps_its_new_object(self):
        wanted = self.truth.copy()
        wanted[65:95, 105:135] = (200, 30, 30)
        mask = np.zeros((HEIGHT, WIDTH), np.uint8)
        mask[30:130, 60:180] = 255
        write("mask.png", mask)
        write("patched.png", np.where(mask[..., None] > 0, to_bytes(wanted + np.array([12.0, 2, -10])), wanted))
        result = self.result("patched.png -r truth.png --method local --mask mask.png --confine --preview sheet.png")
        self.assert_near(result[mask == 0], wanted[mask == 0])
        self.assertGreater(psnr(result[mask > 0], wanted[mask > 0]), 42)
        self.assertGreater(psnr(result[65:95, 105:135], wanted[65:95, 105:135]), 32)
        self.assertGreater(read("sheet.png").shape[1], 3 * WIDTH)

    def test_pictures_line_up_however_each_is_stored(self):
        for orientation in range(1, 9):
            write_turned("source.png", read("warm.png").astype(np.uint8), orientation)
            write_turned("reference.png", self.truth, orientation * 3 % 8 + 1)
            with self.subTest(orientation):
                self.assertGreater(psnr(self.result("source.png -r reference.png --method local"), self.truth), 38)
        write("mask.png", np.tri(HEIGHT, WIDTH, 100, np.uint8) * 255)
        masked = self.result("source.png -r reference.png --method local --reference-mask mask.png")
        self.assertGreater(psnr(masked[:, :100], self.truth[:, :100]), 38)

    def test_local_names_the_photo_that_does_not_line_up(self):
        said = self.transfer("warm.png unlike.png -r truth.png --method local -o done", 1, "unlike.png: the method")
        self.assertIn("'natural'", said)
        self.assertEqual(os.listdir("done"), ["warm.png"])

    def test_24_megapixels_take_at_most_250_mebibytes(self):
        exif = Image.Exif()
        exif[0x0112] = 3
        Image.open("warm.png").resize((6000, 4000), Image.BILINEAR).save("source.jpg")
        Image.open("truth.png").rotate(180).resize((6000, 4000), Image.BILINEAR).save("reference.jpg", exif=exif)
        for options in ("--method natural", "--method light", "--method auto", "--before source.jpg"):
            line = f"source.jpg -r reference.jpg {options} -o out.jpg --threads 2"
            _, status, usage = os.wait4(os.posix_spawn(TRANSFER, ["transfer", *line.split()], os.environ), 0)
            self.assertEqual(status, 0)
            self.assertLess(usage.ru_maxrss, 250 * 1024, options)

    def test_global_methods_can_be_saved(self):
        for line in ("-r moved.png --method light", "-r unlike.png --method natural"):
            direct = self.result(f"warm.png {line} --save-lut look.cube")
            self.assert_near(self.result("warm.png --lut look.cube"), direct, 2)

    def test_wrong_usage(self):
        for line, says in (
            ("-r truth.png --method local --save-lut a.cube", "no LUT can hold it"),
            ("-r truth.png --method local --sequence pooled", "frames cannot share its look"),
            ("--method local --sequence smooth", "frames cannot share its look"),
            ("-r truth.png -r moved.png --method local", "needs one --reference"),
            ("-r truth.png --method light --save-lut a.cube --lut-1d", "--lut-1d holds only"),
            ("--before in.png", "--before needs one --reference"),
            ("--before in.png -r in.png -r ref.png", "--before needs one --reference"),
            ("--before in.png -r ref.png --method light", "takes no --method"),
            ("--before in.png -r ref.png --sequence smooth", "nothing for --sequence smooth"),
            ("--before in.png -r ref.png --mask in.png", "--reference-mask"),
            ("--before in.png --lut a.cube", "--lut gives one"),
        ):
            self.transfer(f"warm.png {line} -o out.png", 2, says)
        self.transfer("--before in.png -r ref.png -o out.png", 2, "SOURCE is required")
        self.transfer("-r ref.png --save-lut a.cube", 2, "SOURCE is required")


class Automatic(Scenes):
    def test_it_says_what_it_chose_and_gives_that_method_s_pixels(self):
        for reference, method in (("truth.png", "local"), ("moved.png", "light"), ("unlike.png", "natural")):
            said = self.transfer(f"warm.png -r {reference} --method auto -o auto.png", 0, f"auto chose {method}, because ")
            self.assertEqual(said.count("\n"), 1)
            self.assert_near(read("auto.png"), self.result(f"warm.png -r {reference} --method {method}"))

    def test_it_never_chooses_local_for_a_lut(self):
        self.transfer("warm.png -r truth.png --method auto --save-lut look.cube", 0, "auto chose light")
        self.assertGreater(psnr(self.result("warm.png --lut look.cube"), self.truth), 36)

    def test_unrelated_photos_get_what_each_would_get_alone(self):
        names = ["moved.png", "truth.png", "unlike.png", "warm.png"]
        said = self.transfer(f"{' '.join(names)} -r truth.png --method auto -o done", 0, "light for moved.png, because")
        self.assertIn("local for truth.png and 1 more, because", said)
        self.assertEqual(said.count("\n"), 3)
        for name in names:
            self.transfer(f"{name} -r truth.png --method auto -o alone/", 0, "auto chose")
        self.assertEqual(contents("done"), contents("alone"))

    def test_it_chooses_once_for_a_sequence_and_alike_on_resuming(self):
        Path("frames").mkdir()
        Path("frames/0.png").write_bytes(b"not a picture")
        write("frames/1.png", np.zeros_like(self.truth))
        for number in range(2, 20):
            write(f"frames/{number}.png", to_bytes(read("warm.png" if number < 18 else "unlike.png")))
        for sequence in ("pooled", "smooth"):
            line = f"frames -r truth.png --method auto --sequence {sequence} -o {sequence} --skip-existing"
            said = self.transfer(f"{line} --threads 16", 1, "auto chose ")
            self.assertEqual((said.count("auto chose"), said.count("chose local")), (1, 0))
            whole = contents(sequence)
            Path(sequence, "19.png").unlink()
            self.assertEqual(self.transfer(f"{line} --threads 1", 1, "auto chose "), said)
            self.assertTrue(contents(sequence) == whole and len(whole) == 19)

    def test_a_terminal_gets_a_hint_for_unlike_pictures(self):
        status, shown = self.on_a_terminal("warm.png truth.png -r unlike.png -o hinted")
        self.assertEqual((status, shown.count("--method auto"), shown.count("\n")), (0, 1, 1))
        self.transfer("warm.png truth.png -r unlike.png -o plain")
        self.assertEqual(contents("hinted"), contents("plain"))
        for line in ("-r unlike.png --method histogram", "-r moved.png", "--sequence smooth"):
            self.assertNotIn("auto", self.on_a_terminal(f"warm.png {line} -o out.png")[1])


class Before(Scenes):
    def setUp(self):
        super().setUp()
        after = edited(self.truth)
        after[130:150, 170:230] = 255
        write("after.png", after)
        write("shoot/a.png", place(3))
        write("shoot/b.png", place(4, 100, 150))

    def test_an_edit_goes_to_a_whole_shoot_without_its_watermark(self):
        self.transfer("shoot --before truth.png -r after.png -o graded")
        self.transfer("shoot --before truth.png -r after.png -o half --strength 0.5")
        for name in ("a.png", "b.png"):
            source, result = read(f"shoot/{name}"), read(f"graded/{name}")
            self.assertGreater(psnr(result, edited(source)), 42)
            self.assert_near(read(f"half/{name}"), (source + result) / 2, 1)

    def test_an_edit_can_be_saved_with_no_source(self):
        direct = self.result("shoot/a.png --before truth.png -r after.png")
        for line in ("--before truth.png", "--before - <truth.png", "shoot --before truth.png"):
            self.transfer(f"{line} -r after.png --save-lut look.cube --preview sheet.png")
            self.assert_near(self.result("shoot/a.png --lut look.cube"), direct, 2)

    def test_the_export_may_be_smaller_and_turned_upright(self):
        write_turned("camera.png", self.truth, 6)
        Image.open("after.png").resize((180, 120), Image.LANCZOS).save("export.jpg", quality=95, subsampling=0)
        self.assertGreater(psnr(self.result("shoot/a.png --before camera.png -r export.jpg"), edited(place(3))), 36)

    def test_a_photo_in_another_colour_space_gets_the_same_edit(self):
        write_p3("p3.png", place(3))
        self.assertGreater(psnr(self.result("p3.png --before truth.png -r after.png"), p3_levels(edited(place(3)))), 41)

    def test_a_pair_that_does_not_line_up_is_refused_with_the_way_out(self):
        for reference in ("moved.png", "unlike.png", "shoot/b.png"):
            said = self.transfer(f"shoot --before truth.png -r {reference} -o graded", 1, "--method distribution")
            self.assertIn(f"truth.png and {reference}: ", said)
            self.assertEqual(said.count("\n"), 1)
        self.transfer("shoot --before absent.png -r after.png -o graded", 1, "absent.png: cannot open")
        self.assertFalse(Path("graded").exists())
        self.transfer("in.png --before truth.png -r after.png -o truth.png", 1, "would overwrite the input")


def flicker(number):
    return 1 + 0.12 * np.sin(number * 2.4 + np.array([0, 0.3, 0.6]))


class Sequences(Scenes):
    def frames(self, pictures, line, status=0, says="", name="frames/{}.png"):
        for number, picture in enumerate(pictures):
            write(name.format(number), picture)
        self.transfer(f"frames {line} --sequence smooth -o done --threads 16", status, says)
        return [read(Path("done", Path(name.format(number)).name)) for number in range(len(pictures))]

    def test_white_frames_and_cuts_do_not_move_equal_frames(self):
        small = self.truth[:80, :120].copy()
        for after in ([np.full_like(small, 255)] * 5, [place(5, 120, 80) // 3] * 20):
            for line in ("-r moved.png", "-r moved.png --method linear", "", "--method light"):
                results = self.frames([small] * 20 + after, line)
                for result in results[1:20]:
                    self.assert_near(result, results[0], 1)
                for result in results[21:]:
                    self.assert_near(result, results[20], 1)

    def test_light_removes_flicker_while_a_coat_and_a_car_pass(self):
        clean = [self.truth.copy() for _ in range(24)]
        for number in range(6, 12):
            clean[number][20:, 30 * number - 170 : 30 * number - 110] = (0, 0, 17)
            clean[number + 8][80:140, 25 * number - 140 : 25 * number - 40] = 235
        results = self.frames([lit(frame, flicker(number)) for number, frame in enumerate(clean)], "--method light")
        self.assertGreater(min(psnr(result, frame) for result, frame in zip(results, clean)), 40)

    def test_auto_removes_flicker_by_light(self):
        frames = [lit(self.truth, flicker(number)) for number in range(5)]
        chosen = self.frames(frames, "--method auto", 0, "auto chose light")
        self.assert_near(np.array(chosen), np.array(self.frames(frames, "--method light")))

    def test_what_a_camera_card_holds_does_not_spoil_a_time_lapse(self):
        frames = [lit(self.truth, flicker(number)) for number in range(24)]
        for number, frame in enumerate(frames):
            write(f"frames/IMG_{number}.png", frame)
        # The sensor that tells up from down flips when a camera points at the sky.
        exif = Image.Exif()
        exif[0x0112] = 3
        write("frames/IMG_5.png", frames[5], exif=exif)
        Image.fromarray(frames[9]).resize((120, 80), Image.LANCZOS).save("frames/IMG_9.png")
        write("frames/IMG_13.png", place(6, HEIGHT, WIDTH))
        write("frames/IMG_16.png", np.zeros_like(self.truth))
        Path("frames/IMG_19.png").write_bytes(Path("frames/IMG_19.png").read_bytes()[:500])
        for name in ("IMG_1.png.xmp", "IMG_1.THM", "._IMG_1.png", "IMG_1.CR3"):
            Path("frames", name).write_text("something")

        said = self.transfer("frames --sequence smooth --method light -o done", 1, "1 of 24 photos failed")
        self.assertEqual(said.count("\n"), 3, said)
        for number in set(range(24)) - {5, 9, 13, 16, 19}:
            self.assertGreater(psnr(read(f"done/IMG_{number}.png"), self.truth), 40, number)
        self.assertGreater(psnr(read("done/IMG_5.png")[::-1, ::-1], self.truth), 40)
        self.assert_near(read("done/IMG_9.png").mean((0, 1)), self.truth.mean((0, 1)), 2)
        self.assert_near(read("done/IMG_13.png"), read("frames/IMG_13.png"), 1)
        self.assert_near(read("done/IMG_16.png"), 0)

    def test_frames_stay_in_order_when_the_camera_s_counter_starts_again(self):
        frames = [lit(self.truth[:40, :60], 0.6 + 0.02 * number + flicker(number) / 4) for number in range(12)]
        expected = self.frames(frames, "--neighbours 3")
        names = [f"IMG_{(9994 + number) % 9999 + 1:04}.png" for number in range(12)]
        for name, frame in zip(names, frames):
            write(f"card/{name}", frame)
        self.transfer("card --sequence smooth --neighbours 3 -o steady")
        self.assert_near(np.array([read(f"steady/{name}") for name in names]), np.array(expected))

    def test_the_top_of_a_card_names_the_folder_inside(self):
        Path("DCIM/100CANON").mkdir(parents=True)
        self.transfer("DCIM --sequence smooth -o done", 1, "did not look into 1 folder, DCIM/100CANON")


unittest.main()
