"""Ctrl-C."""

import os
import signal
import sys
import threading
import time

import numpy as np
import pytest
import tersely
from tersely import Tersely


@pytest.fixture(scope="module")
def texts():
    rows = np.random.default_rng(0).integers(5000, size=(100_000, 6))
    return [" ".join(f"w{word}" for word in row) for row in rows]


@pytest.fixture(autouse=True)
def _hear_the_signal():
    # A job in the background starts with it ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def interrupt(*_):
    os.kill(os.getpid(), signal.SIGINT)


def test_another_thread_runs_and_ctrl_c_stops_the_fit(texts):
    fitting, stages = threading.Event(), []

    def progress(stage, done, total):
        stages.append(stage)
        fitting.set()

    # The signal can only be sent if the fit has let go of the interpreter lock.
    threading.Thread(target=lambda: fitting.wait(60) and interrupt(), daemon=True).start()
    model = Tersely(100, progress=progress)
    with pytest.raises(KeyboardInterrupt):
        model.fit(texts)
    assert "label" not in stages and not hasattr(model, "labels_")


def test_it_reaches_into_an_encoder(sample):
    class Stuck:
        is_stuck = False

        def encode(self, texts):
            if self.is_stuck:
                interrupt()
                time.sleep(600)
            return [[len(text), 1] for text in texts]

    model = Tersely(2, encoder=Stuck()).fit(sample.text)
    model.encoder.is_stuck, before = True, model.topics_
    calls = [model.fit, model.predict, model.report, model.partial_fit]
    for call in [*calls, lambda X: model.split(0, X), lambda X: model.teach(X, sample.theme)]:
        with pytest.raises(KeyboardInterrupt):
            call(sample.text)
    assert model.topics_ == before


@pytest.mark.skipif(sys.platform != "linux", reason="it looks at the process's threads")
def test_it_does_not_wait_for_work_that_never_looks_up():
    cost = np.random.default_rng(0).random((1000, 1000))
    before = set(os.listdir("/proc/self/task"))

    def workers():
        return set(os.listdir("/proc/self/task")) - before - {str(watcher.native_id)}

    def interrupt_the_work():
        while not workers():
            time.sleep(0.01)
        interrupt()

    watcher = threading.Thread(target=interrupt_the_work, daemon=True)
    watcher.start()
    with pytest.raises(KeyboardInterrupt):
        tersely.sinkhorn([1] * 1000, [1] * 1000, cost, 1e-4, max_iterations=3000)
    time.sleep(0.1)
    assert workers()
