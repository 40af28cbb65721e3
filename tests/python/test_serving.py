"""Many calls on one model: threads, map, shared weights and the plans of recent shapes."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from harness.model import Graph, Node, Tensor, Writer, constant, options, write_model
from harness.subgraphs import Builder, function, repeat
from harness.transformers import normal


def with_free_rows(graph):
    writer = Writer()
    writer.signature("main", graph)
    for number in writer.model.subgraphs[0].inputs:
        tensor = writer.model.subgraphs[0].tensors[number]
        tensor.shapeSignature = [-1, *tensor.shape[1:]]
    return writer.finish()


def dense(weights):
    x = Tensor(shape=(1, weights.shape[1]))
    inputs = [x, constant(weights), None]
    return Graph([Node("FULLY_CONNECTED", inputs, [Tensor()], options("FullyConnected"))])


def difference():
    inputs = [Tensor(shape=(1, 2)), Tensor(shape=(1, 2))]
    return with_free_rows(Graph([Node("SUB", inputs, [Tensor(shape=(1, 2))], options("Sub"))]))


def counting(has_state=False):
    """Counts to its input in a loop. With state, it also adds up all its inputs."""
    b = Builder(Tensor("int32"))
    (count,) = repeat(b, b.inputs[0], lambda c, n: [c.add(n, constant(1))], constant(0))
    if has_state:
        b.once(function(lambda c: c.assign(c.variable("sum"), constant(0)) or []))
        handle = b.variable("sum")
        count = b.add(b.read(handle, count), count)
        b.assign(handle, count)
    return write_model(b.graph(count))


@pytest.mark.parametrize("has_state", [False, True])
def test_a_call_waits_for_another_only_if_the_model_has_state(redpoll, has_state):
    model = redpoll.load(counting(has_state), limits={"milliseconds": 1000})
    assert model(0) == 0
    with ThreadPoolExecutor(1) as pool:
        endless = pool.submit(model, 2**31 - 1)
        while not model._call_lock.is_taken:
            time.sleep(0.001)
        assert model(5) == 5
        assert model._call_lock.is_taken != has_state
        assert "1000" in str(endless.exception())


def test_threads_get_their_own_results_and_follow_a_resize(redpoll):
    weights = normal((64, 256))
    model, start = redpoll.load(write_model(dense(weights))), threading.Barrier(4)
    model.resize({"t0": (None, 256)})

    def work(seed):
        start.wait()
        for rows in [1, 40, 40, 3] * 20:
            x = normal((rows, 256), seed)
            np.testing.assert_allclose(model(x), x @ weights.T, atol=1e-3)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    model.resize({"t0": (1, 256)})
    for worker in model._workers:
        model._first = worker
        with pytest.raises(ValueError, match="takes shape"):
            model(normal((3, 256)))


def test_map_keeps_the_order(redpoll):
    counts = [np.int32(3000 * (i % 5) + i) for i in range(40)]
    model = redpoll.load(counting())
    assert model.map(iter(counts)) == counts
    assert len(model._workers) > 1
    assert redpoll.load(counting(has_state=True)).map(counts) == list(np.cumsum(counts))
    assert model.map([]) == []


def test_map_takes_samples_in_any_form(redpoll):
    weights, rows = normal((4, 8)), normal((5, 8), 1)
    results = redpoll.load(write_model(dense(weights))).map(rows)
    np.testing.assert_allclose(np.concatenate(results), rows @ weights.T, atol=1e-5)
    a, b = np.float32([[5, 7]]), np.float32([1, 2])
    results = redpoll.load(difference()).map([(a, b), {"x1": a, "x0": b}, [a, [[0, 0]]]], "main")
    assert np.concatenate(results).tolist() == [[4, 5], [-4, -5], [5, 7]]


def test_map_raises_the_earliest_error_and_takes_no_more(redpoll):
    model, taken = redpoll.load(counting()), []

    def samples():
        for number in range(10**6):
            taken.append(number)
            yield {10: 1.5, 11: 2**40}.get(number, 5000)

    with pytest.raises(TypeError, match=r"the float 1\.5"):
        model.map(samples())
    assert len(taken) < 1000
    with pytest.raises(ZeroDivisionError):
        model.map(5000 // (20 - number) + 3000 for number in range(30))


def test_users_of_one_file_share_it_until_it_changes(redpoll, tmp_path):
    path, x = tmp_path / "model.tflite", np.ones((1, 8), "f4")
    for value in range(20):
        path.write_bytes(write_model(dense(np.full((1, 8), value, "f4"))))
        time.sleep(0.03 * (value % 10 == 9))
        facts, model = path.stat(), redpoll.load(path)
        assert model(x) == 8 * value
    assert redpoll.Interpreter(str(path))._file is model._interpreter.file
    assert redpoll.load(path, limits={"nodes": 9})._interpreter.file is not model._interpreter.file
    path.write_bytes(write_model(dense(np.full((1, 8), -1, "f4"))))
    os.utime(path, ns=(facts.st_atime_ns, facts.st_mtime_ns))
    time.sleep(0.03)
    assert (redpoll.load(path)(x), model(x)) == (-8, 8 * 19)


def test_contents_are_shared_only_if_they_are_equal(redpoll):
    weights = np.zeros((64, 256), "f4")
    first = redpoll.load(write_model(dense(weights)))
    assert redpoll.load(write_model(dense(weights)))._interpreter.file is first._interpreter.file
    weights[5, 0] = 1
    assert redpoll.load(write_model(dense(weights)))(np.ones((1, 256), "f4")).sum() == 1


def test_recent_shapes_keep_their_plans(redpoll):
    model, runners = redpoll.load(difference()), set()
    for rows in [1, 2, 3] * 3 + list(range(1, 30)):
        a, b = normal((rows, 2)), normal((rows, 2), 1)
        np.testing.assert_array_equal(model(a, b), a - b)
        runners.add(model._runner(None).runner)
    assert len(runners) == 8
    for rows in (200_000, 300_000):
        model(normal((rows, 2)), normal((1, 2)))
        runners.add(model._runner(None).runner)
    assert sum(runner.working_bytes() > 2**20 for runner in runners) == 1


def test_an_interpreters_other_inputs_outlast_a_change_of_plan(redpoll):
    interpreter = redpoll.Interpreter(model_content=difference())
    interpreter.allocate_tensors()
    for turn, rows in enumerate([1, 2, 1, 3, 2, 1]):
        interpreter.set_tensor(1, np.float32([[turn, 0]]))
        interpreter.resize_tensor_input(0, [rows, 2], strict=True)
        interpreter.allocate_tensors()
        interpreter.set_tensor(0, np.full((rows, 2), 10, "f4"))
        interpreter.invoke()
        assert interpreter.get_tensor(2).tolist() == [[10 - turn, 10]] * rows


@pytest.mark.parametrize("dtype", [np.dtype(">f4"), np.dtype(">i8"), np.dtype(ml_dtypes.bfloat16)])
def test_an_interpreter_takes_any_byte_order_and_bfloat16(redpoll, dtype):
    node = Node("CAST", [Tensor(dtype.name, (2, 2))], [Tensor("float32", (2, 2))])
    interpreter = redpoll.Interpreter(model_content=write_model(node))
    interpreter.allocate_tensors()
    assert interpreter.get_input_details()[0]["dtype"] == dtype.type
    for value in (np.array([[1, 2], [3, -4]], dtype), np.array([[1, 3], [2, -4]], dtype.type).T):
        interpreter.set_tensor(0, value)
        interpreter.invoke()
        assert interpreter.get_tensor(1).tolist() == interpreter.get_tensor(0).tolist()
        assert interpreter.get_tensor(np.int32(1)).tolist() == [[1, 2], [3, -4]]
    for wrong in (-1, 2**32, 2**80):
        with pytest.raises(ValueError, match="Invalid tensor index"):
            interpreter.get_tensor(wrong)
