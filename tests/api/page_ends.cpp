// Operands that end where the address space does. Guard bands show only writes, and sanitizers see nothing of
// what the BLAS reads.
#include <sys/mman.h>

#include <list>

#include "support/families.hpp"

namespace bd::test {
namespace {

/// Moves a region, and the argument that points into it, up against memory that cannot be read.
class AtPageEnd {
 public:
  AtPageEnd(Region& region, Arguments& call) : readable_((region.before.size() / kFence + 1) * kFence) {
    mapping_ = mmap(nullptr, readable_ + kFence, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping_ == MAP_FAILED || mprotect(mapping_, readable_, PROT_READ | PROT_WRITE) != 0)
      abandon_test("cannot map memory");
    char* const moved = static_cast<char*>(mapping_) + readable_ - region.before.size();
    for (void** argument : {&call.a, &call.b, &call.w}) {
      const auto offset =
          reinterpret_cast<uintptr_t>(*argument) - reinterpret_cast<uintptr_t>(region.address);
      if (offset < region.before.size()) *argument = moved + offset;
    }
    region.address = moved;
  }

  ~AtPageEnd() { munmap(mapping_, readable_ + kFence); }
  AtPageEnd(const AtPageEnd&) = delete;
  AtPageEnd& operator=(const AtPageEnd&) = delete;

 private:
  static constexpr size_t kFence = size_t{1} << 20U;
  size_t readable_;
  void* mapping_ = nullptr;
};

void check_page_ends(Routine routine, Scalar type) {
  for (const int n : {3, 14, 35, 133, 134}) {
    for (const Task& task : distinct_tasks(routine, type)) {
      for (const bdFillMode_t uplo : {BD_FILL_MODE_LOWER, BD_FILL_MODE_UPPER}) {
        const auto job = typical_job(task, {type, n, 1}, {uplo});
        Arguments call = job->arguments();
        std::vector<Region*> operands = job->regions();
        operands.pop_back();  // The BLAS never sees info.
        std::list<AtPageEnd> moved;
        for (Region* region : operands) moved.emplace_back(*region, call);
        job->upload();
        set_activity(call.describe());
        job->finish(call.call(shared_handle()), shared_handle(), {routine}, " at the end of a page");
      }
    }
  }
}

const Registration registration([] {
  for (const Routine routine : kAllRoutines) {
    add_tests_of_all_types(
        name_of(routine) + "/page_ends", "",
        [=](auto zero) { check_page_ends(routine, kScalarOf<decltype(zero)>); }, kHostOnly);
  }
});

}  // namespace
}  // namespace bd::test
