// The benchmark's command line and grids.
#include <cmath>

#include "arguments.hpp"
#include "grids.hpp"
#include "mix.hpp"
#include "support/harness.hpp"

namespace bench {
namespace {

using namespace bd::test;

std::vector<std::string> fake_plans(Routine routine) {
  if (routine == Routine::kPotrf) return {"lanes", "block"};
  return {"other"};
}

Command parse(const std::string& line) {
  std::vector<std::string> words;
  for (size_t start = 0; start < line.size(); start += words.back().size() + 1) {
    words.push_back(line.substr(start, line.find(' ', start) - start));
  }
  return parse_arguments(words, fake_plans);
}

void defaults() {
  const std::vector<Job> jobs = parse("potrf 4096x32 syevd 7x5:clustered").jobs;
  if (!expect_equal(jobs.size(), 2U, "jobs")) return;
  const Case& first = jobs[0].problem;
  BD_EXPECT(first.routine == Routine::kPotrf && first.batch == 4096 && first.n == 32 && !first.is_double());
  BD_EXPECT(jobs[0].vendor && !jobs[0].once && jobs[0].variants.size() == 1);
  const Variant& variant = jobs[0].variants.at(0);
  BD_EXPECT(!variant.strided && !variant.upper && !variant.fast && !variant.portable &&
            variant.plan == "auto");
  BD_EXPECT(jobs[1].problem.spectrum == Spectrum::kClustered && jobs[1].problem.vectors);
  BD_EXPECT(jobs[1].variants.at(0).strided && parse("potri 9x4").jobs.at(0).variants.at(0).strided);
  BD_EXPECT(parse("nonsense --help").help);
}

void cross_product() {
  const std::vector<Job> jobs =
      parse(
          "potrf 1x2 --type s,d --uplo l,u --math default,fast --form pointers,strided --plan block,all,auto")
          .jobs;
  if (!expect_equal(jobs.size(), 2U, "inputs")) return;
  BD_EXPECT(!jobs[0].problem.is_double() && jobs[1].problem.is_double() && jobs[0].every_plan);
  expect_equal(jobs[0].variants.size(), 24U, "variants of three distinct plans");
  const Variant& last = jobs[0].variants.back();
  BD_EXPECT(last.upper && last.fast && last.strided && last.plan == "auto");
  expect_equal(parse("potrf 1x2 potrs 1x2 syevd 1x2 --nrhs 1,2,3 --jobz v,n").jobs.size(), 6U,
               "inputs, when each option multiplies only its own routine,");
}

void scope_of_options() {
  const Command command =
      parse("--no-vendor --seconds 0.5 potrf 1x2 --portable --reps 7 --csv out.csv + potrs 3x4 --once");
  if (!expect_equal(command.jobs.size(), 2U, "jobs")) return;
  const Job& first = command.jobs[0];
  const Job& second = command.jobs[1];
  expect_equal(command.csv, "out.csv", "the file");
  BD_EXPECT(!first.vendor && !second.vendor && second.budget.seconds == 0.5);
  BD_EXPECT(first.variants.at(0).portable && !second.variants.at(0).portable && !first.once && second.once);
  BD_EXPECT(first.budget.least == 7 && first.budget.most == 7);
  BD_EXPECT(second.budget.least == 3 && second.budget.most == 25);
}

void mixes() {
  BD_EXPECT((orders_of("5x2..7/2+2x9") == std::vector<int>{2, 4, 6, 2, 4, 9, 9}));
  const std::vector<Job> jobs = parse("potrs 1x300+6x1..4,8 + syevd 3x1..9:even --calls singles").jobs;
  if (!expect_equal(jobs.size(), 2U, "jobs")) return;
  const Case& first = jobs[0].problem;
  BD_EXPECT(first.mix == "1x300+6x1..4" && first.batch == 7 && first.n == 300 && first.nrhs == 8);
  BD_EXPECT(jobs[0].variants.size() == 3 && jobs[0].variants[2].calls == Calls::kPadded);
  BD_EXPECT(jobs[1].problem.n == 3 && jobs[1].problem.spectrum == Spectrum::kEven);
  BD_EXPECT(jobs[1].variants.size() == 1 && jobs[1].variants[0].calls == Calls::kSingles);
}

void bad_usage() {
  const std::vector<std::pair<std::string, std::string>> lines{
      {"", "name a grid"},
      {"potrf-small +", "name a grid"},
      {"potrf", "needs shapes"},
      {"potrf syevd 1x2", "needs shapes"},
      {"syevd 1x2 --part 10", "--part takes all, or percentiles"},
      {"syevd 1x2 --part 20-10", "the end of 20-10 must be a number from 20 to 100"},
      {"getrf 1x2", "'getrf' is no grid"},
      {"potrf 1x2 + 3x4", "'3x4' is no grid"},
      {"potrf 32", "no shape"},
      {"potrf 0x3", "the batch of 0x3"},
      {"potrf 2147483648x3", "the batch of"},
      {"potrf 1x65536", "the order of"},
      {"potrf 1x3k", "the order of"},
      {"potrf 9x5..3", "the last order of"},
      {"potrf 9x3..5/0", "the step of"},
      {"potrf 9x3+", "no shape"},
      {"potri 9x3..5", "take mixed orders"},
      {"potrf 9x3..5 --calls all", "--calls takes grouped"},
      {"potrf 1x3:even", "only syevd"},
      {"syevd 1x3:flat", "'flat' is no spectrum"},
      {"posv 1x3 --form pointers", "only the strided form"},
      {"potri 1x3 --form strided,pointers", "only the strided form"},
      {"syevd 1x30 --part all,0-10 --form pointers", "only the strided form"},
      {"potrf 1x3 --type s,", "--type takes s, d"},
      {"potrf 1x3 --type", "--type needs a value"},
      {"potrf 1x3 --csv --once", "--csv needs a value"},
      {"syevd 1x3 --plan lanes", "syevd has no plan 'lanes'; its plans are other"},
      {"potrf 1x3 --seconds nan", "--seconds must be"},
      {"potrf 1x3 --reps 0", "--reps must be"},
      {"potrf 1x3 --quick", "no option --quick"},
  };
  for (const auto& [line, wanted] : lines) {
    std::string message = "no error";
    try {
      parse(line);
    } catch (const UsageError& error) {
      message = error.what();
    }
    expect(message.find(wanted) != std::string::npos, "'", line, "' gives: ", message);
  }
}

/// The means guard the tables against a slip of the hand.
void grid_targets() {
  const auto expect_grid = [](const std::string& grid, bool fast, size_t rows, double mean) {
    const std::vector<Job> jobs = parse(grid).jobs;
    double logs = 0;
    for (const Job& job : jobs) logs += std::log(target_us(job.problem, fast));
    const double found = std::exp(logs / jobs.size());
    expect_equal(jobs.size(), rows, "the size of ", grid);
    expect(std::abs(found / mean - 1) < 0.005, "the targets of ", grid, " have the mean ", found);
  };
  expect_grid("potrf-contest", false, 15, 537);
  expect_grid("potrf-contest", true, 15, 422);
  expect_grid("potrf-field", true, 10, 250);
  expect_grid("syevd-contest", false, 13, 10100);
  expect_grid("syevd-field", false, 11, 2390);
  expect_grid("syevd-large", false, 5, 59220);
  expect_grid("potrf-mixed", false, 5, 217);
  expect_grid("syevd-mixed", false, 5, 2990);
  expect_grid("potrf-small", false, 9, 84.6);
  expect_grid("potrf-tiny", false, 5, 83.1);
  expect_grid("syevd-small", false, 5, 318);

  const auto first = [](const std::string& line) { return parse(line).jobs.at(0).problem; };
  BD_EXPECT(target_us(first("potrf 4096x32"), false) == 16 &&
            target_speedup(first("potrf 4096x32"), false) == 0);
  BD_EXPECT(target_us(first("potrf-small --type d"), false) == 0);
  BD_EXPECT(target_us(first("syevd-small --jobz n"), false) == 0);
  BD_EXPECT(first("dpotrf").is_double() && target_speedup(first("dpotrf"), false) == 5.2);
  BD_EXPECT(first("zheevd").type == Scalar::complex128 && target_speedup(first("zheevd"), false) == 8.5);
  BD_EXPECT(target_speedup(first("cpotrf --type c"), false) == 4 &&
            target_speedup(first("cpotrf --type z"), false) == 0);
  BD_EXPECT(target_us(first("sposv"), false) == 125 && first("posv 9x4,3").nrhs == 3);
  BD_EXPECT(target_speedup(first("dpotrf --type s"), false) == 0);
}

const Registration registration([] {
  add_test("arguments/defaults", defaults);
  add_test("arguments/cross_product", cross_product);
  add_test("arguments/scope_of_options", scope_of_options);
  add_test("arguments/mixes", mixes);
  add_test("arguments/bad_usage", bad_usage);
  add_test("arguments/grid_targets", grid_targets);
});

}  // namespace
}  // namespace bench
