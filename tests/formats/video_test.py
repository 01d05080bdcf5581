"""Clips, judged by ffprobe and by FFmpeg's own decoding."""

import os
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
from command_case import TRANSFER, Case, left_half, read, scene, write
from tools import difference, frames_of, matched, peak_mib, probe, run

TAGS = ("pix_fmt", "color_range", "color_space", "color_transfer", "color_primaries", "sample_aspect_ratio", "width", "height")
TONE = "-f lavfi -i sine=d=1"


def write_clip(name, frames, options="-c:v ffv1 -pix_fmt bgr0", inputs=""):
    np.stack(frames).astype(np.uint8).tofile("frames.rgb")
    height, width = frames[0].shape[:2]
    run(f"ffmpeg -v error -y -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r 24000/1001 -i frames.rgb {inputs} {options} {name}")


def panning(count=12, seed=1):
    return [np.roll(scene(seed), i, 1) for i in range(count)]


def tags_of(name):
    return {key: probe(name)[0][0].get(key) for key in TAGS}


def packets_of_sound(name):
    rows = run(f"ffmpeg -v error -i {name} -map 0:a -c copy -f framemd5 -").decode().splitlines()
    return [row for row in rows if not row.startswith("#")]


class Pixels(Case):
    def test_matrix_and_range_are_heeded(self):
        # A look that exchanges red and blue shows any error in either conversion.
        Path("swap.cube").write_text("LUT_3D_SIZE 2\n" + "".join(f"{b} {g} {r}\n" for b in (0, 1) for g in (0, 1) for r in (0, 1)))
        for pixels, matrix, levels in (
            ("yuv420p", "bt709", "tv"), ("yuv420p", "smpte170m", "pc"), ("yuv422p", "bt470bg", "tv"),
            ("yuv444p", "bt709", "pc"), ("yuv420p10le", "bt2020nc", "tv"), ("yuv444p12le", "bt709", "pc"),
        ):
            with self.subTest(pixels=pixels, matrix=matrix, levels=levels):
                scale = f"-vf scale=out_color_matrix={matrix.removesuffix('nc')}:out_range={levels}"
                write_clip("in.mkv", panning(3), f"{scale} -pix_fmt {pixels} -colorspace {matrix} -color_range {levels} -c:v ffv1")
                self.transfer("in.mkv --lut swap.cube -o out.mkv")
                self.assertEqual(tags_of("out.mkv"), tags_of("in.mkv"))
                error = frames_of("out.mkv") - frames_of("in.mkv")[..., ::-1]
                self.assertLess(np.abs(error).mean(), 0.6)
                self.assertLess(np.abs(error.mean((0, 1, 2))).max(), 0.15)

    def test_strength_0_keeps_every_sample(self):
        for pixels in ("yuv420p", "yuv422p10le", "yuva420p", "gray", "bgra", "gbrp16le"):
            with self.subTest(pixels=pixels):
                run(f"ffmpeg -v error -y -f lavfi -i testsrc=s=99x55:d=0.2 -pix_fmt {pixels} -c:v ffv1 in.mkv")
                self.transfer("in.mkv -r ref.png --strength 0 -o out.mkv")
                self.assertEqual(*(run(f"ffmpeg -v error -i {name} -pix_fmt {pixels} -f rawvideo -") for name in ("in.mkv", "out.mkv")))

    def test_rgb_frames_get_a_tagged_matrix(self):
        write_clip("in.mkv", panning(2))
        self.transfer("in.mkv -r ref.png --strength 0 --quality 100 -o out.mp4")
        self.assertEqual(tags_of("out.mp4")["color_space"], "bt709")
        self.assertLess(np.abs(frames_of("out.mp4") - frames_of("in.mkv")).mean(), 1)


class Looks(Case):
    def test_both_sides_are_pooled_by_default(self):
        source = np.stack([scene(1) // 2 + 9 * i for i in range(8)])
        reference = np.stack([scene(2), scene(3) // 2])
        write_clip("in.mkv", source)
        write_clip("ref.mkv", reference)
        self.transfer("in.mkv -r ref.mkv --save-lut look.cube --lut-1d --preview sheet.png -o out.mkv")
        result = self.exact_frames("out.mkv")
        self.assertLessEqual(difference(result.reshape(1, -1, 3), matched(source.reshape(1, -1, 3), reference.reshape(1, -1, 3))), 0.501)
        self.transfer("in.mkv --lut look.cube -o again.mkv")
        self.assertLessEqual(difference(self.exact_frames("again.mkv"), result), 1)
        self.assertLessEqual(difference(self.result("in.png -r ref.mkv"), matched(scene(1), reference.reshape(1, -1, 3))), 0.501)

    def exact_frames(self, name):
        return np.frombuffer(run(f"ffmpeg -v error -i {name} -f rawvideo -pix_fmt rgb24 -"), np.uint8).reshape(-1, 90, 160, 3)

    def test_a_clip_gets_what_its_frames_would_get_as_photos(self):
        frames = [(frame * (0.9 + 0.05 * (i % 3))).astype(np.uint8) for i, frame in enumerate(panning(7))]
        write_clip("in.mkv", frames)
        for i, frame in enumerate(frames):
            write(f"photos/{i}.png", frame)
        methods = [f"--method {name} --sequence pooled" for name in ("linear", "distribution", "natural", "light")]
        others = ["--sequence each --method linear --keep-detail", "--sequence smooth --neighbours 1 --method natural"]
        for options in [f"-r ref.png {more}" for more in methods + others] + ["--sequence smooth --method light"]:
            with self.subTest(options=options):
                self.transfer(f"in.mkv {options} -o out.mkv")
                self.transfer(f"photos {options} -o graded")
                self.assertEqual(difference(self.exact_frames("out.mkv"), np.stack([read(f"graded/{i}.png") for i in range(7)])), 0)
        self.assertEqual(self.transfer("in.mkv -r ref.png --method auto -o out.mkv", says="auto chose").count("\n"), 1)

    def test_a_long_clip_is_sampled_with_little_effect_even_at_a_cut(self):
        frames = panning(50) + [frame // 2 for frame in panning(50, 3)]
        write_clip("in.mkv", frames)
        for i, frame in enumerate(frames):
            write(f"photos/{i}.png", frame)
        for sequence in ("pooled", "smooth"):
            self.transfer(f"in.mkv -r ref.png --method natural --sequence {sequence} -o out.mkv")
            self.transfer(f"photos -r ref.png --method natural --sequence {sequence} -o graded")
            self.assertLessEqual(difference(self.exact_frames("out.mkv"), np.stack([read(f"graded/{i}.png") for i in range(100)])), 3)

    def test_with_no_reference_it_is_deflickered(self):
        frames = np.stack([scene(1) * (0.9 + 0.08 * (i % 2)) for i in range(20)])
        write_clip("in.mp4", frames, "-pix_fmt yuv420p -crf 10")
        self.transfer("in.mp4 -o out.mp4")
        self.assertLess(frames_of("out.mp4").mean((1, 2, 3)).std(), frames.mean((1, 2, 3)).std() / 5)

    def test_local_takes_the_frames_in_pairs(self):
        originals = np.stack([scene(seed) for seed in (1, 2, 3)])
        write_clip("ref.mkv", originals)
        write_clip("in.mkv", originals * np.linspace(0.8, 1.1, 160)[:, None])
        self.transfer("in.mkv -r ref.mkv --method local -o out.mkv")
        self.assertLess(np.abs(self.exact_frames("out.mkv") - originals.astype(int)).mean(), 2)
        write_clip("ref.mkv", originals[:2])
        self.transfer("in.mkv -r ref.mkv --method local -o out.mkv", 1, "more frames than the reference")


class WhatIsKept(Case):
    def test_frames_timing_sound_and_tags(self):
        tags = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv -metadata title=Mine"
        uneven = "-vf 'setpts=PTS+gte(N\\,5)*0.25/TB,setsar=4/3' -vsync passthrough"
        for name, options in (
            ("a.mp4", f"-pix_fmt yuv420p {tags}"), ("b.mov", f"-pix_fmt yuv420p {uneven}"), ("c.webm", f"-c:v libvpx -pix_fmt yuv420p {uneven}"),
            ("d.mp4", "-pix_fmt yuvj420p"), ("e.mp4", f"-pix_fmt yuv420p10le -c:v libx265 -x265-params log-level=none {tags}"),
            ("f.mov", f"-pix_fmt yuv422p10le -c:v prores_ks -c:a pcm_s16le {tags}"), ("g.mkv", "-pix_fmt yuv420p -vf setpts=PTS+0.5/TB -vsync passthrough"),
        ):
            with self.subTest(name=name):
                write_clip(name, panning(), options, TONE)
                self.transfer(f"{name} -r ref.png -o out/")
                (streams, times), (new_streams, new_times) = probe(name), probe(f"out/{name}")
                self.assertEqual(new_times, times)
                for key in ("codec_name", "r_frame_rate"):
                    self.assertEqual([stream[key] for stream in new_streams], [stream[key] for stream in streams])
                self.assertEqual(tags_of(f"out/{name}"), tags_of(name))
                self.assertEqual(packets_of_sound(f"out/{name}"), packets_of_sound(name))
                self.assertLess(np.abs(frames_of(f"out/{name}").mean((0, 1, 2)) - read("ref.png").mean((0, 1))).max(), 3)
        self.assertIn(b"title=Mine", run("ffprobe -v error -show_format out/a.mp4"))

    def test_sound_stays_in_step_in_an_mpeg_stream(self):
        sources = "-f lavfi -i color=s=160x90:d=2,geq=lum='16+200*between(T\\,1.19\\,1.3)':cb=128:cr=128 -f lavfi -i aevalsrc='sin(9000*t)*between(t\\,1.2\\,1.3):d=2'"
        run(f"ffmpeg -v error {shlex.join(sources.split())} -g 20 -c:a ac3 whole.ts && ffmpeg -v error -i whole.ts -ss 0.4 -c copy late.ts && cat whole.ts whole.ts >twice.ts")

        def flash_after_beep(name):
            sound = np.frombuffer(run(f"ffmpeg -v error -i {name} -vn -f f32le -ar 1000 -af 'aeval=abs(val(0))' -"), "<f4")
            streams, times = probe(name)
            return times[np.argmax(frames_of(name).mean((1, 2, 3)) > 100)] - float(streams[1]["start_time"]) - np.argmax(sound > 0.3) / 1000

        for name in ("whole.ts", "late.ts"):
            self.transfer(f"{name} -r ref.png --strength 0 -o out.mkv")
            self.assertAlmostEqual(flash_after_beep("out.mkv"), flash_after_beep(name), delta=0.01)
        subprocess.run([TRANSFER, "twice.ts", "-r", "ref.png", "-o", "out.mkv"], check=True, capture_output=True)
        run("ffmpeg -v quiet -i twice.ts -vsync passthrough -c:a copy theirs.mkv")
        self.assertAlmostEqual(probe("out.mkv")[1][-1], probe("theirs.mkv")[1][-1], delta=0.1)
        self.assertGreater(probe("out.mkv")[1][-1], 3.9)

    def test_grey_webm_alpha_and_odd_sizes(self):
        write_clip("grey.mkv", panning(2), "-pix_fmt gray -c:v ffv1")
        self.transfer("grey.mkv -r ref.png --strength 0 --quality 100 -o out.mp4")
        self.assertLess(difference(frames_of("out.mp4"), frames_of("grey.mkv")), 1.5)
        write_clip("in.webm", panning(2), "-vf format=rgba,colorchannelmixer=aa=0.5 -pix_fmt yuva420p -c:v libvpx-vp9")
        self.transfer("in.webm -r ref.png -o out.webm")
        alpha = run("ffmpeg -v error -c:v libvpx-vp9 -i out.webm -vf alphaextract -f rawvideo -")
        self.assertAlmostEqual(np.frombuffer(alpha, np.uint8).mean(), 128, delta=2)
        write_clip("odd.mkv", [scene(1, 99, 55)], "-pix_fmt yuv420p -c:v ffv1")
        self.transfer("odd.mkv -r ref.png -o out.mp4", says="must write 4:4:4")
        self.assertEqual(tags_of("out.mp4")["width"], 99)

    def test_rotation_and_a_mask_that_is_drawn_upright(self):
        write_clip("flat.mp4", panning(3), "-pix_fmt yuv444p -crf 0")
        write("mask.png", left_half(255, 90, 160))
        # The matrix in the track's header is changed, since FFmpeg's option for it differs between versions.
        one, minus_one, zero = (value.to_bytes(4, "big", signed=True) for value in (65536, -65536, 0))
        start, header = Path("flat.mp4").read_bytes().split(b"tkhd")
        for b, c in ((one, minus_one), (minus_one, one)):
            Path("in.mp4").write_bytes(start + b"tkhd" + header.replace(one + zero * 3 + one, zero + b + zero + c + zero, 1))
            shown = frames_of("in.mp4", 90, 160)
            for name, width in (("out.mp4", 160), ("out.mkv", 90)):
                self.transfer(f"in.mp4 -r ref.png --mask mask.png --confine --quality 100 -o {name}")
                self.assertEqual(tags_of(name)["width"], width)
                change = np.abs(frames_of(name, 90, 160) - shown)
                self.assertLess(change[:, :, 45:].max(), 1.5)
                self.assertGreater(change[:, :, :45].mean(), 20)

    def test_what_cannot_be_kept_is_named(self):
        write_clip("in.mp4", panning(3), "-pix_fmt yuv420p10le -color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc", TONE)
        self.transfer("in.mp4 -r in.mp4 -o out.mp4", says="HDR (PQ)")
        self.assertEqual(tags_of("out.mp4"), tags_of("in.mp4"))
        self.transfer("in.mp4 -r in.mp4 --encoder mpeg4 -o out.mp4", says="reduced its 10 bits to 8")
        self.transfer("in.mp4 -r in.mp4 -o out.webm", says="sound was encoded again")
        self.assertEqual([stream["codec_name"] for stream in probe("out.webm")[0]], ["vp9", "opus"])

    def test_the_encoder_and_its_quality_can_be_chosen(self):
        write_clip("in.mp4", panning(), "-pix_fmt yuv420p -crf 5")
        sizes = []
        for options in ("--quality 30", "", "--quality 98", "--quality 30 --encoder-option crf=0"):
            self.transfer(f"in.mp4 -r ref.png {options} -o out.mp4")
            sizes.append(os.path.getsize("out.mp4"))
        self.assertEqual(sizes, sorted(set(sizes)))
        self.transfer("in.mp4 -r ref.png --encoder libx265 -o out.mp4")
        self.assertEqual(probe("out.mp4")[0][0]["codec_tag_string"], "hvc1")

    def test_memory_does_not_grow_with_the_length(self):
        for count in (100, 1500):
            run(f"ffmpeg -v error -f lavfi -i testsrc2=s=96x64 -frames:v {count} -c:v ffv1 {count}.mkv")
        for options in ("-r ref.png --method natural", "-r ref.png --sequence smooth"):
            short, long = (peak_mib(f"{count}.mkv {options} -o out.mkv") for count in (100, 1500))
            self.assertLess(long, short + 8)


class Failures(Case):
    def setUp(self):
        super().setUp()
        write_clip("in.mp4", panning(40), "-pix_fmt yuv420p -crf 5 -movflags faststart")
        Path("out.mp4").write_bytes(b"earlier")

    def fails(self, line, says, before=""):
        names = sorted(os.listdir())
        self.assertEqual(self.transfer(line + " -o out.mp4", 1, says, before).count("\n"), 1)
        self.assertEqual((Path("out.mp4").read_bytes(), sorted(os.listdir())), (b"earlier", names))

    def test_a_name_is_only_a_name(self):
        for name in ("-i.mp4", "a:b.mp4", "pipe:0.mp4", "concat:in.mp4|in.mp4", "f%03d.mp4", "it's \"so\" $x.mp4", "été [1].mp4"):
            shutil.copy("in.mp4", name)
            self.transfer(f"{shlex.quote('--reference=' + name)} {shlex.quote('--output=' + name + '.mp4')} -- {shlex.quote(name)}")
            self.assertEqual(len(probe(name + ".mp4")[1]), 40)

    def test_a_playlist_is_not_followed(self):
        Path("list.mp4").write_text("ffconcat version 1.0\nfile in.mp4\n")
        self.fails("list.mp4 -r ref.png", "list.mp4: ")

    def test_truncated_foreign_and_oversized_clips(self):
        run("ffmpeg -v error -i in.mp4 -c copy in.mkv -c copy late.mp4 -c:v mjpeg in.avi && ffmpeg -v error -f lavfi -i sine=d=0.1 sound.mp4")
        for name in ("in.mp4", "in.mkv", "late.mp4", "in.avi"):
            Path("cut-" + name).write_bytes(Path(name).read_bytes()[: os.path.getsize(name) * 2 // 3])
            self.fails(f"cut-{name} -r ref.png", "truncated")
            self.fails(f"cut-{name} -r ref.png --sequence each", "truncated")
            self.fails(f"in.mp4 -r cut-{name}", "truncated")
        Path("text.mp4").write_text("no clip")
        Path("empty.mp4").touch()
        for name, says in (("text", "foreign"), ("empty", "is empty"), ("sound", "no video"), ("absent", "No such file")):
            self.fails(f"{name}.mp4 -r ref.png", says)
        self.fails("in.mp4 -r in.mp4 --max-pixels 1000", "over the limit")

    def test_an_encoder_that_is_absent_or_dies(self):
        self.fails("in.mp4 -r ref.png --encoder nonesuch", "nonesuch")
        self.fails("in.mp4 -r ref.png --quality 100", "File too large", "ulimit -f 20;")
        self.fails("in.mp4 -r ref.png", "needs FFmpeg", "PATH=/nowhere")
        Path("bin").mkdir()
        for death, says in (("head -c 50000 >/dev/null; kill -9 $$", "signal 9"), ("cat >/dev/null; exit 3", "status 3")):
            Path("bin/ffmpeg").write_text(f'#!/bin/sh\ncase "$*" in *libx264*) {death};; esac\nexec {shutil.which("ffmpeg")} "$@"\n')
            Path("bin/ffmpeg").chmod(0o755)
            self.fails("in.mp4 -r ref.png", says, "PATH=$PWD/bin:$PATH")

    def test_photos_need_no_ffmpeg(self):
        self.assertEqual(subprocess.run([TRANSFER, "in.png", "-r", "ref.png", "-o", "out.png"], env={"PATH": ""}).returncode, 0)

    def test_wrong_usage(self):
        for line, says in (
            ("in.mp4 -r ref.png -o out.png", "the source is a clip"), ("in.mp4 -r ref.png -o - >x", "the source is a clip"),
            ("in.png -r ref.png -o out.mp4", "names a clip"), ("in.png -r ref.png --encoder ffv1 -o out.png", "is for a clip"),
            ("in.mp4 -r ref.png --sequence smooth --save-lut a.cube", "--sequence pooled"),
            ("in.mp4 -r ref.png --encoder-option fast -o out.mp4", "NAME=VALUE"),
        ):
            self.transfer(line, 2, says)
        self.transfer("in.png -r - -o out.png", 1, "cannot come through a pipe", "cat in.mp4 |")
        self.transfer("in.mp4 -r ref.png -o in.mp4", 1, "would overwrite")


if __name__ == "__main__":
    unittest.main()
