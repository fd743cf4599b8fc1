"""The tables that are made from the benchmark's data. The figures here are made up."""

import contextlib
import io
import tempfile
import unittest
from pathlib import Path

import tables

ROW = dict.fromkeys(tables.COLUMNS, "") | {
    "grid": "g",
    "routine": "potrf",
    "type": "s",
    "batch": "4096",
    "n": "32",
    "uplo": "l",
    "math": "default",
    "form": "pointers",
    "plan": "auto",
    "portable": "0",
    "us": "10.00",
    "residual": "0.01234",
    "vendor_route": "loop",
    "vendor_us": "20.00",
    "vendor_residual": "0.5",
    "device": "GPU",
    "driver": "1",
    "cuda": "2",
    "cusolver": "3",
    "bdsolve": "4",
}


def page(marker="grid=g type=s"):
    return f"Before.\n<!-- table {marker} -->\nstale\n<!-- end -->\nAfter.\n"


class Tables(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.docs = Path(folder.name)
        self.page = self.docs / "performance.md"
        self.page.write_text(page(), encoding="utf-8")

    def write_data(self, *changes, name="a.csv"):
        (self.docs / "data").mkdir(exist_ok=True)
        lines = [",".join(ROW), *(",".join((ROW | change).values()) for change in changes)]
        (self.docs / "data" / name).write_text("\n".join(lines) + "\n")

    def run_script(self, *options):
        with contextlib.redirect_stderr(io.StringIO()) as errors:
            return tables.main(["--docs", str(self.docs), *options]), errors.getvalue()

    def render(self, marker="grid=g type=s"):
        self.page.write_text(page(marker), encoding="utf-8")
        self.assertEqual(self.run_script(), (0, ""))
        return self.page.read_text(encoding="utf-8")

    def assert_rejected(self, message):
        before = self.page.read_bytes()
        status, errors = self.run_script()
        self.assertEqual(status, 1)
        self.assertIn(message, errors)
        self.assertEqual(self.page.read_bytes(), before)

    def test_floors(self):
        self.write_data({}, {"batch": "1", "n": "1000", "us": "96.6"}, {"batch": "1", "n": "30000"})
        text = self.render("grid=g type=s view=floor")
        self.assertIn("| 4,096 x 32 | 10.0 | 9.0 | bytes | 1.11 |", text)
        self.assertIn("| 1 x 1000 | 96.6 | 48.3 | chain | 2.00 |", text)
        self.assertIn("| 34,300 | arithmetic |", text)

    def test_no_data(self):
        self.assertEqual(self.render(), page().replace("stale", "\nNot measured.\n"))

    def test_rows_means_and_machine(self):
        self.write_data({}, {"n": "64", "us": "1000", "vendor_us": "8000"})
        text = self.render()
        self.assertIn("| 4,096 x 32 | 10.0 | 20.0 | 2.00 | 0.012 | 0.5 | loop |\n", text)
        self.assertIn("| Geometric mean of 2 | 100 | 400 | 4.00 |", text)
        self.assertIn("GPU, driver 1, CUDA 2, cuSOLVER 3, libbdsolve 4.", text)

    def test_the_heading_names_cusolverdx_if_it_has_every_row(self):
        dx = {"vendor_route": "Dx/1-32-32"}
        self.write_data(dx)
        self.assertIn("| cuSolverDx, µs |", self.render())
        self.write_data(dx, {"n": "64"})
        self.assertIn("| cuSOLVER, µs |", self.render())

    def test_other_variants_stay_out(self):
        others = {"grid": "h", "type": "d", "uplo": "u", "math": "fast", "form": "strided", "plan": "p"}
        self.write_data({"portable": "1"}, *({column: value} for column, value in others.items()))
        self.assertIn("Not measured.", self.render())
        self.assertIn("Geometric mean of 1", self.render("grid=g type=s math=fast"))

    def test_eigensolver_rows(self):
        eigen = {"routine": "syevd", "form": "strided", "jobz": "v", "orthogonality": "123.4"}
        self.write_data(eigen | {"spectrum": "dense"}, eigen | {"spectrum": "even"})
        self.assertIn("| 4,096 x 32, even | 10.0 | 20.0 | 2.00 | 0.012 / 120 |", self.render())

    def test_a_wrong_row_has_no_time_and_leaves_no_mean(self):
        self.write_data({}, {"n": "64", "fault": "residual", "us": "", "residual": "inf"})
        text = self.render()
        self.assertIn("| 4,096 x 64 | wrong | 20.0 | - | inf |", text)
        self.assertIn("| Geometric mean of 2 | - | 20.0 | - |", text)

    def test_comparison_needs_both_sides(self):
        self.write_data({})
        self.assertIn("Not measured.", self.render("grid=g type=s uplo=l,u"))
        self.write_data({"uplo": "u", "us": "12.5"}, name="b.csv")
        text = self.render("grid=g type=s uplo=l,u")
        self.assertIn("| Lower, µs | Upper, µs | Upper / lower |", text)
        self.assertIn("| 4,096 x 32 | 10.0 | 12.5 | 1.25 |", text)

    def test_times_keep_three_digits(self):
        shown = [tables.show_time(us) for us in (7.04, 99.96, 1234.5, 272600)]
        self.assertEqual(shown, ["7.0", "100", "1,230", "273,000"])

    def test_check_notices_new_data_and_changes_nothing(self):
        self.write_data({})
        text = self.render()
        self.assertEqual(self.run_script("--check"), (0, ""))
        self.write_data({"us": "11"})
        self.assertEqual(self.run_script("--check")[0], 1)
        self.assertEqual(self.page.read_text(encoding="utf-8"), text)

    def test_bad_data(self):
        self.write_data({}, {})
        self.assert_rejected("a.csv:2 and a.csv:3 measure the same")
        self.write_data({"device": "one,two"})
        self.assert_rejected("a.csv:2 has the wrong number of fields")
        self.write_data({"us": "fast"})
        self.assert_rejected("'fast'")
        (self.docs / "data" / "a.csv").write_text("grid\ng\n")
        self.assert_rejected("a.csv lacks the columns type")

    def test_bad_markers(self):
        for text, message in [
            (page("grid=g type=s colour=red"), "'colour=red'"),
            (page("grid=g"), "must name a grid and a type"),
            (page("grid=g type=s,d uplo=l,u"), "more than two values"),
            ("<!-- table grid=g type=s -->\nProse that must survive.\n" + page(), "'<!-- end -->' after it"),
        ]:
            self.page.write_text(text, encoding="utf-8")
            self.assert_rejected(message)


if __name__ == "__main__":
    unittest.main()
