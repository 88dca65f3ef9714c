import base64
import io
import os

import pytest
from PIL import Image

from grader.sandbox import caps, scratch
from tests.grader.running import snippet


def test_an_endless_loop_times_out_and_names_its_cell(sandbox):
    result = snippet(sandbox, ["print('begun')", "while True: pass", "y = 2"], cpu_seconds=0.2)
    assert (result.verdict, result.output) == ("timeout", "begun\n")
    assert "cell 2" in result.message


@pytest.mark.thorough
def test_a_sleeper_times_out(sandbox):
    result = snippet(sandbox, "import time\ntime.sleep(600)", cpu_seconds=0.05)
    assert result.verdict == "timeout"
    assert "slept" in result.message


@pytest.mark.parametrize(
    "source", ["x = [0] * 1_250_000_000", "x = []\nwhile True: x.append(bytes(9999) + b'x')"]
)
def test_too_much_memory_is_its_own_verdict(sandbox, source):
    result = snippet(sandbox, source, memory_mb=64)
    assert result.verdict == "out_of_memory"
    assert "64 MB" in result.message


def test_the_memory_limit_is_on_top_of_the_libraries(sandbox):
    source = (
        "import numpy as np\nx = np.ones(5_000_000)\nfloat((np.ones((300, 300)) @ np.ones((300, 300)))[0, 0])"
    )
    assert snippet(sandbox, source, memory_mb=64).output == "300.0\n"


@pytest.mark.thorough
@pytest.mark.parametrize("printing", ["print('again')", "os.write(1, b'again' * 9999)"])
def test_endless_printing_is_capped(sandbox, printing):
    result = snippet(sandbox, f"import os\nwhile True: {printing}", cpu_seconds=0.15)
    assert result.verdict == "timeout"
    assert result.output.endswith("is left out.]\n")
    assert len(result.output) < caps.OUTPUT_BYTES + 100


def test_output_is_cleaned(sandbox):
    source = (
        r"import os; print('a' + chr(0) + '\x1b[31mé\ud800\r\n', end='', flush=True); os.write(1, b'\xff');"
    )
    assert snippet(sandbox, source).output == "aé?\n\ufffd"


def test_figures_are_capped_in_number_and_size(sandbox):
    source = """
        import matplotlib.pyplot as plt
        plt.figure(figsize=(300, 3)).add_axes((0, 0, 1, 1), xticks=[], yticks=[])
        for _ in range(10):
            plt.figure(figsize=(1, 1)).text(0, 0, "x")
    """
    result = snippet(sandbox, source)
    assert (len(result.figures), result.notes) == (caps.FIGURES, ["Only the first 8 figures are shown."])
    assert 1000 < Image.open(io.BytesIO(base64.b64decode(result.figures[0]))).width <= caps.FIGURE_PIXELS


def test_a_figure_that_is_not_a_png_is_dropped(sandbox):
    result = snippet(sandbox, r"import os; os.write(3, b'\x05\0\0\0\x06<svg/>');")
    assert (result.verdict, result.figures) == ("graded", [])


HOARDS = {
    "threads": "for _ in range(80): threading.Thread(target=time.sleep, args=(60,)).start()",
    "bytes": "for n in range(3): open(str(n), 'wb').write(bytes(30 << 20))",
    "entries": "for n in range(1100): open(str(n), 'w').close()",
    "depth": "for _ in range(20): os.mkdir('d'); os.chdir('d')",
    "nameless files": "for f in (held := [tempfile.TemporaryFile() for _ in 'ab']): f.write(bytes(35 << 20))",
    "mapped files": (
        "for _ in range(2):\n with tempfile.TemporaryFile(buffering=0) as f:\n"
        "  f.write(b'x'); ctypes.CDLL(None).mmap(None, 1, 1, 2, f.fileno(), None)"
    ),
}


@pytest.mark.thorough
@pytest.mark.parametrize("hoard", HOARDS)
def test_hoarding_ends_the_job(sandbox, hoard):
    result = snippet(
        sandbox, f"import ctypes, os, tempfile, threading, time\n{HOARDS[hoard]}\ntime.sleep(20)"
    )
    assert result.verdict == "error"
    assert ("64 threads" if hoard == "threads" else "more than its folder may hold") in result.message


def test_a_thread_cannot_run_on_unwatched_after_the_main_one(sandbox):
    source = """
        import ctypes, threading, time
        threading.Thread(target=time.sleep, args=(60,)).start()
        ctypes.CDLL(None).syscall({"x86_64": 60, "aarch64": 93}[__import__("os").uname().machine], 0)
    """
    assert "stopped abruptly" in snippet(sandbox, source).message


def test_ordinary_use_of_files_and_threads_works(sandbox):
    source = """
        import concurrent.futures, os, pathlib, tempfile, joblib, pandas as pd
        with tempfile.TemporaryDirectory() as folder:
            os.makedirs(f"{folder}/a/b")
            joblib.dump([1, 2], f"{folder}/a/b/model")
            os.rename(f"{folder}/a/b/model", f"{folder}/a/b/kept")
            loaded = joblib.load(f"{folder}/a/b/kept")
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            print(sum(pool.map(abs, loaded)), pd.Timestamp("2020-07-01", tz="Europe/London").utcoffset())
    """
    result = snippet(sandbox, source)
    assert (result.message, result.output) == ("", "3 1:00:00\n")


def test_a_folder_of_any_depth_is_removed(tmp_path, monkeypatch):
    (top := tmp_path / "top").mkdir()
    monkeypatch.chdir(top)
    for _ in range(300):
        os.mkdir("too-deep-for-any-path")  # noqa: PTH102
        os.chdir("too-deep-for-any-path")
    scratch.remove(top)
    assert not top.exists()
