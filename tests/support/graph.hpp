// What a call enqueues, captured as a CUDA graph.
#pragma once

#include "support/gpu.hpp"
#include "support/stream.hpp"
#include "support/variants.hpp"

namespace bd::test {

class Graph {
 public:
  /// Captures the handle's stream in the strictest mode, in which any wait or plain allocation fails.
  Graph(bdHandle_t handle, const std::function<bdStatus_t()>& call) {
    bdGetStream(handle, &stream_);
    require_cuda(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal), "beginning a capture");
    const bdStatus_t status = call();
    const cudaError_t error = cudaStreamEndCapture(stream_, &graph_);
    require_success(status, handle, "calling in a capture");
    require_cuda(error, "ending a capture");
    require_cuda(cudaGraphInstantiateWithFlags(&executable_, graph_, 0), "instantiating a graph");
  }

  ~Graph() {
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  void launch() const { require_cuda(cudaGraphLaunch(executable_, stream_), "launching a graph"); }

  [[nodiscard]] size_t node_count() const {
    size_t count = 0;
    require_cuda(cudaGraphGetNodes(graph_, nullptr, &count), "counting a graph's nodes");
    return count;
  }

 private:
  cudaStream_t stream_ = nullptr;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace bd::test
