// A stream of the back end under test.
#pragma once

#include "bdsolve/types.h"

namespace bd::test {

/// On CUDA it does not synchronise with the default stream; on the host it is null.
class Stream {
 public:
  Stream();
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  operator bdStream_t() const { return stream_; }  // NOLINT(google-explicit-constructor)

 private:
  bdStream_t stream_ = nullptr;
};

}  // namespace bd::test
