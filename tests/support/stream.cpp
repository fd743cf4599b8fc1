#include "support/stream.hpp"

#include "support/harness.hpp"

#ifdef BD_WITH_CUDA
#include "support/gpu.hpp"
#endif

namespace bd::test {

#ifdef BD_WITH_CUDA
Stream::Stream() {
  if (on_cuda())
    require_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
}

Stream::~Stream() {
  if (stream_ != nullptr) cudaStreamDestroy(stream_);
}
#else
Stream::Stream() = default;
Stream::~Stream() = default;
#endif

}  // namespace bd::test
