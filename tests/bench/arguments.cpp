#include "arguments.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <optional>

#include "grids.hpp"
#include "mix.hpp"

namespace bench {
namespace {

using Choices = std::vector<bool>;

constexpr int kMostSides = 1 << 24;

/// The words between two plus signs. An empty list leaves the choice to the grid or the routine.
struct Request {
  std::vector<Case> cases;
  std::optional<Routine> routine;  ///< Of the shapes that follow.
  bool awaits_shape = false;
  std::vector<Scalar> types;
  Choices strided;
  Choices upper{false};
  Choices fast{false};
  Choices vectors{true};
  Choices right{false};
  Choices adjoint{false};
  Choices shared{false};
  std::vector<int> nrhs;
  std::vector<Part> parts{Part{}};
  Words plans{"auto"};
  std::vector<Calls> calls{Calls::kGrouped, Calls::kEach, Calls::kPadded};
  bool portable = false;
  Job settings;
};

template <class Names>
std::string join(const Names& names) {
  std::string text;
  for (const auto& entry : names) text.append(text.empty() ? "" : ", ").append(entry);
  return text;
}

template <class Items, class Item>
bool contains(const Items& items, const Item& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

template <class Enum, class Names>
std::optional<Enum> find_name(const Names& names, const std::string& word) {
  if (!contains(names, word)) return std::nullopt;
  return static_cast<Enum>(std::find(names.begin(), names.end(), word) - names.begin());
}

Choices parse_choices(const std::string& option, const std::string& list, const Words& no_and_yes) {
  Choices choices;
  for (const std::string& word : split(list, ',')) {
    if (!contains(no_and_yes, word)) {
      throw UsageError(std::string(option).append(" takes ").append(join(no_and_yes)) + "; not '" + word +
                       "'");
    }
    choices.push_back(word == no_and_yes[1]);
  }
  return choices;
}

Part parse_part(const std::string& word) {
  if (word == "all") return {};
  const Words ends = split(word, '-');
  if (ends.size() != 2) throw UsageError("--part takes all, or percentiles as in 0-10; not '" + word + "'");
  const int from = parse_number<int>("the start of " + word, ends[0], 0, 99);
  return {from, parse_number<int>("the end of " + word, ends[1], from, 100)};
}

Case parse_shape(Routine routine, const std::string& word) {
  const Words parts = split(word, ':');
  const Words system = split(parts[0], ',');
  const Words sizes = split(system[0], 'x');
  if (parts.size() > 2 || system.size() > 2 || (sizes.size() != 2 && !is_mix(system[0])))
    throw UsageError("'" + word + "' is no shape; write BATCHxN");
  Case problem;
  problem.routine = routine;
  if (is_mix(system[0])) {
    if (routine == Routine::kTrsm || routine == Routine::kPotri || routine == Routine::kPosv)
      throw UsageError("'" + word + "': only potrf, potrs and syevd take mixed orders");
    problem = with_mix(problem, system[0]);
  } else {
    problem.batch = parse_number<int>("the batch of " + word, sizes[0], 1, INT_MAX);
    problem.n = parse_number<int>("the order of " + word, sizes[1], 1, kLargestOrder);
  }
  if (system.size() == 2) {
    if (!problem.solves())
      throw UsageError("'" + word + "': only potrs, posv and trsm take right-hand sides");
    problem.nrhs = parse_number<int>("the right-hand sides of " + word, system[1], 1, kMostSides);
  }
  if (parts.size() == 2) {
    if (routine != Routine::kSyevd) throw UsageError("'" + word + "': only syevd takes a spectrum");
    const auto spectrum = find_name<Spectrum>(kSpectrumNames, parts[1]);
    if (!spectrum) throw UsageError("'" + parts[1] + "' is no spectrum; they are " + join(kSpectrumNames));
    problem.spectrum = *spectrum;
  }
  return problem;
}

void reject_bare_routine(const Request& request) {
  if (request.awaits_shape) throw UsageError("a routine needs shapes after it, as in: potrf 4096x32");
}

void read_subject(const std::string& word, Request& request) {
  if (const Grid* grid = find_grid(word)) {
    reject_bare_routine(request);
    request.routine.reset();
    for (const GridRow& row : grid->rows) {
      request.cases.push_back(
          {grid->name, grid->routine, grid->type, row.batch, row.n, row.spectrum, row.nrhs});
      if (*row.mix != 0) request.cases.back() = with_mix(request.cases.back(), row.mix);
    }
  } else if (const auto routine = find_name<Routine>(kRoutineNames, word)) {
    reject_bare_routine(request);
    request.routine = routine;
    request.awaits_shape = true;
  } else if (request.routine) {
    request.cases.push_back(parse_shape(*request.routine, word));
    request.awaits_shape = false;
  } else {
    throw UsageError("'" + word + "' is no grid and no routine");
  }
}

/// `value` takes the next word of the command line.
void read_option(const std::string& option, const std::function<std::string()>& value, Request& request) {
  Budget& budget = request.settings.budget;
  if (option == "--type") {
    request.types.clear();
    for (const std::string& word : split(value(), ',')) {
      const auto type = find_name<Scalar>(kTypeNames, word);
      if (!type) throw UsageError("--type takes " + join(kTypeNames) + "; not '" + word + "'");
      request.types.push_back(*type);
    }
  } else if (option == "--uplo") {
    request.upper = parse_choices(option, value(), {"l", "u"});
  } else if (option == "--math") {
    request.fast = parse_choices(option, value(), {"default", "fast"});
  } else if (option == "--form") {
    request.strided = parse_choices(option, value(), {"pointers", "strided"});
  } else if (option == "--jobz") {
    request.vectors = parse_choices(option, value(), {"n", "v"});
  } else if (option == "--part") {
    request.parts.clear();
    for (const std::string& word : split(value(), ',')) request.parts.push_back(parse_part(word));
  } else if (option == "--side") {
    request.right = parse_choices(option, value(), {"l", "r"});
  } else if (option == "--trans") {
    request.adjoint = parse_choices(option, value(), {"n", "c"});
  } else if (option == "--triangle") {
    request.shared = parse_choices(option, value(), {"own", "shared"});
  } else if (option == "--nrhs") {
    request.nrhs.clear();
    for (const std::string& word : split(value(), ',')) {
      request.nrhs.push_back(parse_number<int>(option, word, 1, kMostSides));
    }
  } else if (option == "--calls") {
    request.calls.clear();
    for (const std::string& word : split(value(), ',')) {
      const auto calls = find_name<Calls>(kCallsNames, word);
      if (!calls) throw UsageError("--calls takes " + join(kCallsNames) + "; not '" + word + "'");
      request.calls.push_back(*calls);
    }
  } else if (option == "--plan") {
    request.plans = split(value(), ',');
  } else if (option == "--seconds") {
    budget.seconds = parse_number<double>(option, value(), 0, 3600);
  } else if (option == "--reps") {
    budget.least = budget.most = parse_number<int>(option, value(), 1, 1000000);
  } else if (option == "--portable") {
    request.portable = true;
  } else if (option == "--no-vendor") {
    request.settings.vendor = false;
  } else if (option == "--dx") {
    request.settings.dx_folder = value();
  } else if (option == "--once") {
    request.settings.once = true;
  } else {
    throw UsageError("there is no option " + option);
  }
}

Words expand_plans(const Words& asked, Routine routine, const Words& known) {
  Words plans;
  for (const std::string& plan : asked) {
    if (plan != "auto" && plan != "all" && !contains(known, plan)) {
      throw UsageError(std::string(name(routine)) + " has no plan '" + plan + "'; its plans are " +
                       join(known));
    }
    for (const std::string& entry : plan == "all" ? known : Words{plan}) {
      if (!contains(plans, entry)) plans.push_back(entry);
    }
  }
  return plans;
}

template <class Choice>
std::vector<Choice> or_else(const std::vector<Choice>& choices, Choice fallback) {
  return choices.empty() ? std::vector{fallback} : choices;
}

std::vector<Variant> expand_variants(const Request& request, const Case& problem, const Words& known_plans) {
  const Routine routine = problem.routine;
  std::vector<Variant> variants;
  const bool only_strided =
      routine == Routine::kPosv || routine == Routine::kPotri ||
      (routine == Routine::kSyevd &&
       std::any_of(request.parts.begin(), request.parts.end(), [](Part part) { return !part.whole(); }));
  if (only_strided && contains(request.strided, false))
    throw UsageError("posv, potri and --part have only the strided form");
  const bool strided_by_default = only_strided || routine == Routine::kSyevd;
  for (const std::string& plan : expand_plans(request.plans, routine, known_plans)) {
    for (const bool fast : request.fast) {
      for (const bool upper : request.upper) {
        for (const bool strided : or_else(request.strided, strided_by_default)) {
          variants.push_back({upper, fast, strided, request.portable, plan});
        }
      }
    }
  }
  const auto vary = [&](const auto& choices, auto field) {
    std::vector<Variant> varied;
    for (const Variant& variant : variants) {
      for (const auto choice : choices) {
        varied.emplace_back(variant).*field = choice;
      }
    }
    variants = varied;
  };
  if (routine == Routine::kTrsm) {
    vary(request.right, &Variant::right);
    vary(request.adjoint, &Variant::adjoint);
    vary(request.shared, &Variant::shared);
  }
  if (!problem.mix.empty()) vary(request.calls, &Variant::calls);
  return variants;
}

void append_jobs(const Request& request, const PlanNames& plan_names, std::vector<Job>& jobs) {
  reject_bare_routine(request);
  if (request.cases.empty()) throw UsageError("name a grid, or a routine and shapes");
  for (const Case& problem : request.cases) {
    Job job = request.settings;
    job.problem = problem;
    job.variants = expand_variants(request, problem, plan_names(problem.routine));
    job.every_plan = contains(request.plans, "all");
    for (const Scalar type : or_else(request.types, problem.type)) {
      for (const int nrhs : problem.solves() ? or_else(request.nrhs, problem.nrhs) : std::vector<int>{1}) {
        for (const bool vectors : problem.routine == Routine::kSyevd ? request.vectors : Choices{true}) {
          job.problem.type = type;
          job.problem.nrhs = nrhs;
          job.problem.vectors = vectors;
          for (const Part part : problem.routine == Routine::kSyevd ? request.parts : std::vector{Part{}}) {
            if (!part.whole() && !problem.mix.empty()) throw UsageError("--part takes no mixed orders");
            job.problem.part = part;
            jobs.push_back(job);
          }
        }
      }
    }
  }
}

}  // namespace

Command parse_arguments(const Words& words, const PlanNames& plan_names) {
  Command command;
  command.help = contains(words, "--help") || contains(words, "-h");
  if (command.help) return command;

  std::optional<Request> shared;  // The options before the first grid or routine.
  Request request;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const auto value = [&] {
      if (++at == words.size() || words[at].empty() || words[at].rfind("--", 0) == 0) {
        throw UsageError(word + " needs a value");
      }
      return words[at];
    };
    if (word == "+") {
      append_jobs(request, plan_names, command.jobs);
      request = shared.value_or(Request{});
    } else if (word == "--csv") {
      command.csv = value();
    } else if (word.rfind('-', 0) == 0) {
      read_option(word, value, request);
    } else {
      if (!shared) shared = request;
      read_subject(word, request);
    }
  }
  append_jobs(request, plan_names, command.jobs);
  return command;
}

std::string usage(const PlanNames& plan_names) {
  std::string text = R"(Times libbdsolve beside the best route of cuSOLVER or cuBLAS, and checks the results.

Usage: bdsolve_bench [OPTIONS] REQUEST [+ REQUEST]...
A request is grids, or a routine and its shapes (BATCHxN; for syevd also BATCHxN:SPECTRUM, and for the solves
BATCHxN,NRHS), with options of its own. Options before the first request hold for every request.
For mixed orders write BATCHxLOW..HIGH or BATCHxLOW..HIGH/STEP, or join several shapes, as in 1x2048+5000x8.

  bdsolve_bench potrf-small syevd-small --csv small.csv
  bdsolve_bench --no-vendor potrf 4096x32 1024x64 --type s,d --plan all + syevd 20x32:clustered --jobz v,n

Options that take a list; every combination runs:
  --type s,d,c,z           type (default: the grid's, or s)
  --uplo l,u               triangle (default: l)
  --math default,fast      math mode (default: default)
  --form pointers,strided  batch form (default: strided for syevd, posv and potri, else pointers)
  --jobz v,n               syevd with or without vectors (default: v)
  --part all,0-10,...      all eigenvalues (default), or by syevdx those between two percentiles
  --nrhs 1,8,...           right-hand sides of potrs, posv and trsm (default: the shape's, or 1)
  --side l,r               trsm's side (default: l)
  --trans n,c              trsm with the triangle or its adjoint (default: n)
  --triangle own,shared    trsm with a triangle for each system, or one at stride 0 (default: own)
  --calls grouped,singles,each,padded
                           mixed orders in a group for each order or each matrix, in a call for each order, or
                           all as large as the largest (default: grouped,each,padded)
  --plan auto,all,NAME     the library's choice (default), every plan that fits, or a named one
Other options:
  --portable               treat the GPU as the least capable supported one
  --no-vendor              leave cuSOLVER out
  --dx FOLDER              add cuSolverDx to the routes of potrf, from the kernels that dx_kernels.py left there
  --seconds S              repeat each row for S seconds, from 3 to 25 times (default: 0.1)
  --reps N                 repeat each row exactly N times
  --once                   for profilers: one call between cudaProfilerStart and Stop, with no checks
  --csv FILE               also write the rows to FILE
--plan and --portable take the place of BDSOLVE_PLAN and BDSOLVE_PORTABLE, which are ignored.

Exit status: 0; 1 if a result is wrong or a call fails; 2 for bad usage; 3 with no usable GPU.

Grids:
)";
  for (const Grid& grid : grids()) {
    text.append("  ")
        .append(grid.name)
        .append(" (")
        .append(std::to_string(grid.rows.size()))
        .append(" rows)\n");
  }
  text += "Spectra: " + join(kSpectrumNames) + "\nRoutines and their plans:\n";
  for (const Routine routine :
       {Routine::kPotrf, Routine::kPotrs, Routine::kSyevd, Routine::kTrsm, Routine::kPotri, Routine::kPosv}) {
    text.append("  ").append(name(routine)).append(": ").append(join(plan_names(routine))).append("\n");
  }
  return text;
}

}  // namespace bench
