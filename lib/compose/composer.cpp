#include "compose/composer.hpp"

#include <algorithm>

namespace bd {

Operand Composer::take_matrices() {
  const size_t elements = checked_product(chunk_.n, chunk_.n);
  const size_t bytes = checked_product(checked_product(elements, size_of(chunk_.type)), chunk_.batch);
  return strided(arena_.take<char>(bytes), chunk_.n, static_cast<int64_t>(elements));
}

Operand Composer::advanced(Operand operand, size_t element_bytes) const {
  if (operand.data != nullptr)
    operand.data = static_cast<const char*>(operand.data) + first_ * operand.stride * element_bytes;
  return operand;
}

Composition::Composition(Backend& backend, const Shape& shape, std::function<void(Composer&)> steps)
    : backend_(backend), shape_(shape), steps_(std::move(steps)) {
  // Either fills its processors many times over; the host must also fault in all that it takes.
  const size_t budget = size_t{backend.kind() == BD_BACKEND_CUDA ? 1024U : 256U} << 20U;
  Composer single = chunk_at(0);
  steps_(single);
  const size_t most = single.scratch_bytes() == 0 ? shape.batch : budget / single.scratch_bytes();
  chunk_ = ceil_div(shape.batch,
                    ceil_div(shape.batch, static_cast<int>(std::clamp<size_t>(most, 1, shape.batch))));

  // The last chunk may be shorter, and so get other plans.
  for (const int first : {0, (shape.batch - 1) / chunk_ * chunk_}) {
    Composer dry = chunk_at(first);
    steps_(dry);
    step_bytes_ = std::max(step_bytes_, dry.step_bytes());
    scratch_bytes_ = std::max(scratch_bytes_, dry.scratch_bytes());
    private_bytes_ = std::max(private_bytes_, dry.private_bytes());
  }
}

Composer Composition::chunk_at(int first) const {
  return {backend_, {shape_.type, shape_.n, std::min(chunk_, shape_.batch - first)}, first};
}

Route Composition::route() const {
  return {"composed", checked_product(step_bytes_ + scratch_bytes_, 1), private_bytes_};
}

void Composition::run(const char* entry, const CallSettings& settings) const {
  // Found before the first step writes, so that running out of memory leaves the input intact.
  const auto release = [this](void* memory) { backend_.release(memory); };
  const std::unique_ptr<void, decltype(release)> reserve(
      private_bytes_ > 0 ? backend_.allocate(private_bytes_) : nullptr, release);
  backend_.with_workspace(entry, route().workspace_bytes, settings, [&](void* memory) {
    const CallSettings inner{
        settings.stream, settings.math, {memory, step_bytes_}, {reserve.get(), private_bytes_}};
    const Arena scratch = scratch_bytes_ > 0 ? Arena(static_cast<char*>(memory) + step_bytes_) : Arena();
    for (int64_t first = 0; first < shape_.batch; first += chunk_) {
      Composer composer(chunk_at(static_cast<int>(first)), entry, inner, scratch);
      steps_(composer);
    }
  });
}

}  // namespace bd
