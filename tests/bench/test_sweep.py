"""What sweep.py measures, reports and draws. The figures here are made up."""

import unittest
from unittest import mock
from xml.etree import ElementTree

import plot
import sweep
from scripted import ScriptTest


def point(n, us, vendor_us, batch=4):
    return {"routine": "potrf", "type": "s", "batch": batch, "n": n, "us": us, "vendor_us": vendor_us}


class Sweep(ScriptTest):
    def judge(self, *rows):
        self.write_rows(rows)
        return self.call(sweep.main)

    def test_orders_cover_both_sides_of_the_types_boundaries(self):
        orders = set(sweep.orders('{S, 208, 66, "a"},\n{D, 232, kAny, "b"},\n{S, 20000, kAny, "c"},', "s"))
        self.assertLessEqual({*range(1, 131), 208, 209, 4096, 4097, 8192, 8193, 16384}, orders)
        self.assertFalse({232, 20000} & orders)

    def test_behind_means_five_percent_and_two_microseconds(self):
        self.assertEqual(self.judge(point(3, 6.9, 5), point(100, 104, 100))[0], 0)
        status, text = self.judge(point(100, 106, 100))
        self.assertEqual(status, 1)
        self.assertIn("spotrf L 4 x 100: 106.0 us, behind cuSOLVER's 100.0", text)

    def test_a_cliff_is_a_step_between_neighbours_in_one_batch(self):
        self.assertEqual(self.judge(point(128, 10, 99), point(129, 16.3, 99), point(131, 90, 99))[0], 0)
        self.assertEqual(self.judge(point(128, 10, 99), point(129, 50, 99, batch=64))[0], 0)
        status, text = self.judge(point(128, 10, 99), point(129, 16.5, 99))
        self.assertEqual(status, 1)
        self.assertIn("4 x 129: 1.65 times n = 128, over the limit of 1.64", text)

    def test_a_missing_baseline_is_an_error(self):
        status, text = self.judge(point(8, 10, ""))
        self.assertEqual(status, 2)
        self.assertIn("cuSOLVER has no time for potrf of 4 x 8", text)

    def test_without_the_vendor_only_steps_count(self):
        self.write_rows([point(8192, 10, ""), point(8193, 15, 1)])
        status, text = self.call(sweep.main, "--no-vendor")
        self.assertEqual(status, 0)
        self.assertIn("| Spotrf | 1 | 1.50 of 1.60 at 4 x 8193 |", text)
        self.write_rows([point(8192, 10, ""), point(8193, 17, "")])
        self.assertEqual(self.call(sweep.main, "--no-vendor")[0], 1)

    def test_options_narrow_what_is_measured(self):
        self.write_rows([point(8192, 10, "")])
        narrow = "--bench b --from 8193 --batches 1 4 --types d z --routines syevd --no-vendor --reps 1"
        with mock.patch("runs.measure") as measure:
            self.assertEqual(self.call(sweep.main, *narrow.split())[0], 0)
            _, _, settings, wanted = measure.call_args.args
            self.assertIn("leave no shape", self.call(sweep.main, "--bench", "b", "--from", "20000")[1])
        self.assertEqual(settings[-3:], ["--reps", "1", "--no-vendor"])
        self.assertEqual(wanted[2], ["syevd", "1x16384", "4x16384", "--type", "d"])
        self.assertEqual([" ".join(r[1:-2]) for r in wanted[3:]], ["1x8193 4x8193", "1x12001", "1x16384"])

    def test_the_plot_shows_the_slower_triangle(self):
        self.write_rows([point(1, 1, 4), point(16384, 1, 4), point(16384, 4, 4) | {"uplo": "u"}])
        self.assertEqual(self.call(sweep.main, "--plot", str(self.root / "a.svg"))[0], 0)
        lines = list(ElementTree.parse(self.root / "a.svg").iterfind(".//{*}polyline"))
        level = next(line for line in lines if line.get("stroke") == "#222").get("points").split()
        curve = next(line for line in lines if line.get("stroke") == plot.COLOURS[0]).get("points").split()
        self.assertEqual(curve[1], level[1])
        self.assertLess(float(curve[0].split(",")[1]), float(level[0].split(",")[1]))


if __name__ == "__main__":
    unittest.main()
