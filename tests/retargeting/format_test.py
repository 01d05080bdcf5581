"""Gives profiles to the configure step. The arguments are cmake, and Bromide's build folder."""

import copy
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CMAKE, BUILD = sys.argv.pop(1), sys.argv.pop(1)
HERE = Path(__file__).parent

GOOD = {
    "bromide_profile": 1,
    "release": "7.0.0",
    "backend": "cuda",
    "matches": {"devices": ['Card; "X" [0x1] \\ ${y} @z@ ®'], "vendors": []},
    "needs": {"work_group_size": 1024, "shared_memory_bytes": 49152},
    "measured": {"anything": ["goes", 1]},
    "schedules": [
        {"op": "add", "input": "float32", "output": "float32", "channels": "any", "mode": "plain",
         "parameters": {"block_threads": 96, "thread_rows": 3}},
        {"op": "transpose", "input": "uint8", "output": "uint8", "channels": 3, "mode": "tiled", "parameters": {}},
    ],
}
FORM = "bromide_add_float32_float32_any_plain_cuda_block_threads_96_thread_rows_3"
ABSENT = object()


def changed(path, value, profile=GOOD):
    result = holder = copy.deepcopy(profile)
    for key in path[:-1]:
        holder = holder[key]
    if value is ABSENT:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return result


class Profiles(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def configure(self, **profiles):
        """Each profile is a dictionary or bytes. They are named by relative paths."""
        for name, content in profiles.items():
            text = content if isinstance(content, bytes) else json.dumps(content, indent=2).encode()
            (self.folder / f"{name}.json").write_bytes(text)
        return self.configure_files(*(f"{name}.json" for name in profiles))

    def configure_files(self, *files):
        command = [CMAKE, "-S", HERE / "profile_reader", "-B", "build", f"-DBROMIDE_GENERATORS_FROM={BUILD}",
                   "-DBROMIDE_VARIANT_FILTER=_(add|transpose)_.*cuda", f"-DBROMIDE_PROFILES={';'.join(files)}"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, errors="replace")

    def rows(self, **profiles):
        result = self.configure(**profiles)
        self.assertEqual(result.returncode, 0, result.stderr)
        return (self.folder / "build/generated/profile_rows.inc").read_text(encoding="utf-8")

    def test_a_profile_becomes_a_row(self):
        rows = self.rows(**{"my card": GOOD})
        for part in ('{"my card", false, Backend::cuda', r'"Card; \"X\" [0x1] \\ ${y} @z@ ®"', f'"{FORM}"',
                     '"bromide_transpose_uint8_uint8_3_tiled_cuda"'):
            self.assertIn(part, rows)

    def test_an_editor_may_save_it_its_own_way(self):
        saved = json.dumps(GOOD, indent="\t", ensure_ascii=False, sort_keys=True).replace("\n", "\r\n")
        self.assertEqual(self.rows(mine=saved.encode("utf-8-sig")), self.rows(mine=GOOD))

    def test_a_whole_number_may_have_a_point(self):
        self.assertEqual(self.rows(mine=json.loads(json.dumps(GOOD), parse_int=float)), self.rows(mine=GOOD))

    def test_profiles_that_agree_share_an_object(self):
        reordered = changed(["schedules", 0, "parameters"], {"thread_rows": 3, "block_threads": 96})
        self.assertEqual(self.rows(first=GOOD, second=reordered).count(FORM), 2)
        objects = (self.folder / "build/objects.txt").read_text().split(";")
        self.assertEqual(len(objects), len(set(objects)))
        self.assertEqual(sum(FORM in name for name in objects), 1)
        self.assertEqual((self.folder / "build/generated/variant_rows.inc").read_text().count(FORM), 1)

    def test_a_mistake_names_its_file_and_key(self):
        first = ["schedules", 0]
        for path, value, message in (
            (["bromide_profile"], 2, "bromide_profile is 2, and this release reads format 1"),
            (["bromide_profile"], ABSENT, "bromide_profile is missing"),
            (["shedules"], [], "shedules is an unknown key"),
            (["backend"], "metal", 'backend is "metal"'),
            (["matches", "devices"], "Card", "matches.devices must be of type array, not string"),
            (["matches", "device"], [], "matches.device is an unknown key"),
            (["needs", "work_group_size"], -1, "needs.work_group_size is -1"),
            (first + ["op"], "ad", 'schedules[0].op is "ad"'),
            (first + ["input"], "float16", 'schedules[0].input is "float16"'),
            (first + ["mode"], ABSENT, "schedules[0].mode is missing"),
            (["schedules", 1, "channels"], 2, 'schedules[1].channels is "2"'),
            (["schedules", 1], GOOD["schedules"][0], "schedules[1] is a second schedule"),
            (first + ["parameters", "treads"], 64, "schedules[0].parameters.treads is an unknown parameter of add"),
            (first + ["parameters", "block_threads"], 0, "schedules[0].parameters.block_threads is 0"),
            (first + ["parameters", "block_threads"], "64 rows=1", "schedules[0].parameters.block_threads is 64 rows=1"),
        ):
            with self.subTest(message):
                result = self.configure(mine=changed(path, value))
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(f"{self.folder}/mine.json: {message}", result.stderr)

    def test_what_is_not_a_profile_is_refused(self):
        text = json.dumps(GOOD).encode()
        for content, message in ((b"", "not valid JSON"), (b'{\n"a" 1}', "Line 2"), (text + text, "not valid JSON")):
            result = self.configure(mine=content)
            self.assertNotEqual(result.returncode, 0)
            self.assertRegex(result.stderr, f"mine.json: the file is .*{message}")
        self.assertRegex(self.configure_files("absent.json").stderr, r"not a file:\s+\S*absent.json")
        self.assertIn('"default" is taken', self.configure(default=GOOD).stderr)

    def test_a_profile_outlives_a_retired_parameter(self):
        old = changed(["schedules", 0, "parameters", "retired"], 1, changed(["release"], "6.0.0"))
        self.assertIn("parameters.retired is an unknown parameter of add in this release", self.configure(old=old).stderr)
        rows = self.rows(old=old)
        self.assertNotIn(FORM, rows)
        self.assertIn("bromide_transpose_uint8_uint8_3_tiled_cuda", rows)

    def test_a_users_profile_replaces_a_shipped_one_of_its_name(self):
        rows = self.rows(**{"hopper-cuda": GOOD})
        self.assertIn('{"hopper-cuda", false', rows)
        self.assertNotIn('{"hopper-cuda", true', rows)

    def test_shipped_profiles_are_current_and_measured(self):
        self.assertEqual(self.configure().stderr, "")
        shipped = list((HERE / "../../cmake/profiles").glob("*.json"))
        self.assertGreaterEqual(len(shipped), 3)
        for file in shipped:
            profile = json.loads(file.read_bytes())
            self.assertLessEqual({"device", "driver", "date", "method"}, profile["measured"].keys())
            for schedule in profile["schedules"]:
                self.assertLessEqual(schedule["measured"]["us"], schedule["measured"]["default_us"])


unittest.main()
