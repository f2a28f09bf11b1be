// Graphs by stream capture.
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "cudart/src/call.hpp"

using namespace simcu;
using namespace simcu::cudart;

// An update replaces the backend's instance behind the program's handle.
struct CUgraphExec_st {
  detail::Handle instance;
  size_t nodes;
};

namespace {

std::mutex instances_mutex;

std::map<cudaGraphExec_t, std::unique_ptr<CUgraphExec_st>>& instances() {
  static auto* const all = new std::map<cudaGraphExec_t, std::unique_ptr<CUgraphExec_st>>;
  return *all;
}

CUgraphExec_st& valid(cudaGraphExec_t instance) {
  const std::lock_guard lock(instances_mutex);
  if (instances().count(instance) == 0)
    throw ValueError(concat("graph instance ", instance, " was destroyed, or never made"));
  return *instance;
}

CUgraphExec_st instantiate(cudaGraph_t graph) {
  if (!graph) throw ValueError("the graph is null");
  const size_t nodes = backend().node_count(current_device(), graph);
  return {backend().instantiate(current_device(), graph), nodes};
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return call(__func__, [&] {
    if (static_cast<unsigned>(mode) > cudaStreamCaptureModeRelaxed)
      throw ValueError(concat(static_cast<int>(mode), " is not a cudaStreamCaptureMode"));
    backend().begin_graph(id_of(stream), static_cast<detail::CaptureMode>(mode));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return call(__func__, [&] {
    result(graph) = nullptr;
    *graph = static_cast<cudaGraph_t>(backend().end_graph(id_of(stream)));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return call(__func__,
              [&] { result(status) = static_cast<cudaStreamCaptureStatus>(backend().capture_status(id_of(stream))); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return call(__func__, [&] {
    if (nodes) throw NotSupported("a graph's nodes can only be counted");
    result(count) = backend().node_count(current_device(), graph);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call(__func__, [&] { backend().destroy_graph(current_device(), graph); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long flags) {
  return call(__func__, [&] {
    if (flags != 0) throw NotSupported(concat("the flags ", flags, " are not supported"));
    cudaGraphExec_t& made = result(instance);
    auto owner = std::make_unique<CUgraphExec_st>(instantiate(graph));
    made = owner.get();
    const std::lock_guard lock(instances_mutex);
    instances()[made] = std::move(owner);
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* instance, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiate(instance, graph, flags);
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t instance, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* outcome) {
  return call(__func__, [&] {
    result(outcome) = {cudaGraphExecUpdateError, nullptr, nullptr};
    CUgraphExec_st& updated = valid(instance);
    if (backend().node_count(current_device(), graph) != updated.nodes) {
      outcome->result = cudaGraphExecUpdateErrorTopologyChanged;
      throw Error(static_cast<ErrorCode>(cudaErrorGraphExecUpdateFailure), "the graph has another number of nodes");
    }
    backend().destroy_instance(current_device(), std::exchange(updated, instantiate(graph)).instance);
    outcome->result = cudaGraphExecUpdateSuccess;
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t instance, cudaStream_t /*stream*/) {
  return call(__func__, [&] { valid(instance); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
  return call(
      __func__, [&] { backend().launch_instance(valid(instance).instance, id_of(stream)); },
      FindingKind::InvalidLaunch);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
  return call(__func__, [&] {
    backend().destroy_instance(current_device(), valid(instance).instance);
    const std::lock_guard lock(instances_mutex);
    instances().erase(instance);
  });
}
