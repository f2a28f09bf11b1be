import gc

import numpy as np
import simcu
from support import raises, ramp, run_python, same


def test_streams_have_handles_and_compare(stream):
    assert stream.handle != 0 and simcu.default_stream().handle == 0
    assert stream != simcu.stream() and stream != 0
    assert {stream, simcu.device_array(1, stream=stream).stream} == {stream}


def test_a_stream_orders_itself_with_the_default_one(kernel, stream):
    d = simcu.to_device(ramp(4))
    for queue in (0, stream, 0, stream):
        kernel("scale")[1, 4, queue](d, 2, 4)
    same(d, 16 * ramp(4))


def test_the_caller_waits_for_a_copy_that_was_given_a_stream(stream):
    source, target = simcu.pinned_array(4, "f4"), simcu.pinned_array(4, "f4")
    source[:] = ramp(4)
    with stream.auto_synchronize():
        simcu.to_device(source, stream).copy_to_host(target, stream)
    assert stream.query()
    same(target, ramp(4))


def test_other_calls_are_finished_with_host_memory(stream):
    host = simcu.pinned_array(4, "f4")
    host[:] = ramp(4)
    d = simcu.device_array(4, "f4", stream=stream)
    d.copy_to_device(host)
    total = d + host
    host[:] = 0
    total.copy_to_host(host)
    same(host, 2 * ramp(4))


def test_a_computation_takes_the_first_bound_stream_and_follows_the_others(kernel, stream):
    other = simcu.stream()
    plain, a, b = (simcu.to_device(ramp(4), queue) for queue in (0, stream, other))
    kernel("scale")[1, 4](b, 3, 4)
    assert ((plain + plain).stream, (plain + b).stream, (a + b).stream) == (0, other, stream)
    assert (a + b)[3] == 12


def test_queued_work_keeps_its_memory(kernel, stream):
    out = simcu.device_array(4, "f4", stream=stream)
    kernel("copy")[1, 4, stream](simcu.to_device(ramp(4), stream), out)
    gc.collect()
    simcu.to_device(np.ones(4, "f4"), simcu.stream())
    simcu.synchronize()
    same(out, ramp(4))


def test_events_order_streams_and_time_them(kernel, stream):
    other, start, end = simcu.stream(), simcu.event(), simcu.event()
    d = simcu.to_device(ramp(4))
    start.record(stream)
    kernel("scale")[1, 4, stream](d, 2, 4)
    end.record(stream)
    end.wait(other)
    kernel("scale")[1, 4, other](d, 3, 4)
    same(d.bind(other), 6 * ramp(4))
    end.synchronize()
    assert end.query() and start.elapsed_time(end) >= 0
    with raises(TypeError, "Event"):
        start.elapsed_time(stream)


def test_a_forked_child_is_refused_and_may_drop_its_objects():
    done = run_python("""
        import os, numpy as np, simcu
        d, stream = simcu.to_device(np.arange(3)), simcu.stream()
        kept = [simcu.event(), simcu.from_dlpack(d), simcu.Module("__global__ void k() {}")]
        if os.fork() == 0:
            try:
                d.copy_to_host()
            except simcu.BackendUnavailable:
                print("refused", flush=True)
            del d, stream, kept
            os._exit(0)
        print(os.wait()[1], d.copy_to_host())
    """)
    assert done.stdout == "refused\n0 [0 1 2]\n", done.stderr
