// Stream capture and graphs.
#include "tests/cuda_backend/stand_in/call.hpp"

using namespace stand_in;

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return call(__func__, [&] { simulator().begin_graph(id_of(stream), static_cast<simcu::detail::CaptureMode>(mode)); });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  return call(__func__, [&] { out(graph) = static_cast<CUgraph>(simulator().end_graph(id_of(stream))); });
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return call(__func__,
              [&] { out(status) = static_cast<CUstreamCaptureStatus>(simulator().capture_status(id_of(stream))); });
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  return call(__func__, [&] {
    expect(!nodes, CUDA_ERROR_NOT_SUPPORTED, "the stand-in only counts nodes");
    out(count) = simulator().node_count(current_device(), graph);
  });
}

CUresult cuGraphDestroy(CUgraph graph) {
  return call(__func__, [&] { simulator().destroy_graph(current_device(), graph); });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* instance, CUgraph graph, unsigned long long flags) {
  return call(__func__, [&] {
    require(flags == 0);
    out(instance) = static_cast<CUgraphExec>(simulator().instantiate(current_device(), graph));
  });
}

CUresult cuGraphExecDestroy(CUgraphExec instance) {
  return call(__func__, [&] { simulator().destroy_instance(current_device(), instance); });
}

CUresult cuGraphLaunch(CUgraphExec instance, CUstream stream) {
  return call(__func__, [&] { simulator().launch_instance(instance, id_of(stream)); });
}
