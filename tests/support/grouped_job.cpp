#include "support/grouped_job.hpp"

#include <cstring>

namespace bd::test {

GroupedJob::GroupedJob(const Task& task, Scalar type, bdFillMode_t uplo)
    : task_(task), call_{task.routine, type, uplo, task.modes.jobz} {}

int GroupedJob::add_job(std::unique_ptr<Job> job) {
  const Arguments plain = job->arguments();
  batches_.push_back({std::move(job), plain, {}});
  return static_cast<int>(batches_.size()) - 1;
}

void GroupedJob::add_group(int batch, int count) {
  const Arguments& plain = batches_.at(batch).plain;
  std::vector<int>& places = batches_.at(batch).places;
  call_.add(count, plain.shape.n, plain.modes);
  call_.lda.back() = plain.lda;
  call_.ldb.back() = plain.ldb;
  const auto address = [&](void* first, int64_t stride, Scalar element) {
    return first != nullptr ? static_cast<char*>(first) + places.size() * stride * size_of(element) : nullptr;
  };
  for (int k = 0; k < count; ++k) {
    a_.push_back(address(plain.a, plain.stride_a, call_.type));
    second_.push_back(plain.b != nullptr ? address(plain.b, plain.stride_b, call_.type)
                                         : address(plain.w, plain.stride_w, real_type(call_.type)));
    places.push_back(static_cast<int>(a_.size()) - 1);
  }
}

void GroupedJob::add_idle_group(int count, int n, int nrhs) {
  call_.add(count, n, {BD_EIG_MODE_VECTOR, nrhs});
  a_.resize(a_.size() + count);
  second_.resize(a_.size());
}

void GroupedJob::upload() {
  if (!info_) {
    const size_t bytes = a_.size() * sizeof(void*);
    pointers_ = std::make_unique<Block>(2 * bytes);
    call_.a = pointers_->data();
    call_.second = pointers_->data() + bytes;
    copy_bytes(call_.a, a_.data(), bytes);
    copy_bytes(call_.second, second_.data(), bytes);
    info_ = std::make_unique<StoredBatch<int>>(1, 1, static_cast<int>(a_.size()), Layout{});
    call_.info = static_cast<int*>(info_->argument());
  }
  info_->region().upload();
  for (const Batch& batch : batches_) batch.job->upload();
}

bool GroupedJob::untouched() {
  info_->region().download();
  return info_->stray_write(Part::none).empty() &&
         std::all_of(batches_.begin(), batches_.end(),
                     [](const Batch& batch) { return batch.job->untouched(); });
}

size_t GroupedJob::workspace_bytes(bdHandle_t handle) const {
  size_t bytes = 0;
  require_success(call_.query(handle, &bytes), handle, "sizing " + call_.describe());
  return bytes;
}

bdStatus_t GroupedJob::enqueue(bdHandle_t handle, const GuardedWorkspace* work) const {
  bdSetMathMode(handle, task_.mode);
  if (work != nullptr)
    require_success(bdSetWorkspace(handle, work->data(), work->bytes()), handle, "lending");
  const bdStatus_t status = call_.call(handle);
  bdSetWorkspace(handle, nullptr, 0);
  return status;
}

void GroupedJob::finish(bdStatus_t status, bdHandle_t handle, const std::string& circumstances) {
  const std::string what = call_.describe() + (task_.mode == BD_MATH_FAST ? " fast" : "") + circumstances;
  if (!expect(status == BD_STATUS_SUCCESS, what, ": ", bdGetLastErrorMessage(handle))) return;
  require_success(bdSynchronize(handle), handle, what);
  const bool has_infos = task_.routine != Routine::potrs;
  info_->region().download();
  const std::string stray = info_->stray_write(has_infos ? Part::all : Part::none);
  expect(stray.empty(), what, ": around info, ", stray);
  for (int k = 0; k < static_cast<int>(a_.size()) && has_infos; ++k) {
    if (a_[k] == nullptr) expect_equal(*info_->result(k), 0, what, ": the info of empty matrix ", k);
  }

  for (const Batch& batch : batches_) {
    batch.job->download();
    // Each job looks for its infos in its own buffer.
    Region& own = *batch.job->regions().back();
    char* const infos = &own.after[reinterpret_cast<char*>(batch.plain.info) - own.address];
    if (!has_infos) std::memset(infos, 0, sizeof(int));
    for (size_t k = 0; k < batch.places.size() && has_infos; ++k)
      std::memcpy(infos + k * sizeof(int), info_->result(batch.places[k]), sizeof(int));
    const std::string faults = batch.job->faults();
    expect(faults.empty(), what, ": at n=", batch.plain.shape.n, " lda=", batch.plain.lda,
           has_infos ? "" : text(" nrhs=", batch.plain.modes.nrhs), ": ", faults);
  }
}

void GroupedJob::run(const Variant& variant, bool lend, const std::string& circumstances) {
  const std::string how = text(" [", variant.name(), lend ? ", lent]" : "]", circumstances);
  set_activity(call_.describe() + how);
  bdHandle_t handle = shared_handle(variant);
  upload();
  if (!lend) return finish(enqueue(handle), handle, how);
  const GuardedWorkspace work(workspace_bytes(handle), 3, 0xFF);
  finish(enqueue(handle, &work), handle, how);
  expect(work.guards_intact(), call_.describe(), how, ": wrote outside the workspace");
}

std::vector<uint64_t> GroupedJob::digests() const {
  std::vector<uint64_t> all;
  for (const Batch& batch : batches_) {
    const std::vector<uint64_t> own = batch.job->digests();
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

std::vector<Variant> grouped_variants(Routine routine) {
  if (!on_cuda() || options().plan == "table") return {Variant{routine}};
  std::vector<Variant> variants{{routine}, {routine, nullptr, true}};
  // The table takes the packed kernel only for mixes that are slow to judge.
  if (routine == Routine::potrs && device_facts().wgmma)
    variants.push_back({routine, cuda::forced_plan(plans_of(routine), "potrs=packed")});
  return variants;
}

}  // namespace bd::test
