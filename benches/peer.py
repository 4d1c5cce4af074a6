#!/usr/bin/env python3
"""Times twelve rooms from seed to PNG file, here and in dungeongen, turn about.

    pip install dungeongen && cargo build --release && python3 benches/peer.py
"""

import contextlib
import io
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from dungeongen.layout import DungeonGenerator, GenerationParams
from dungeongen.webview.adapter import convert_dungeon

BINARY: Path = Path(__file__).resolve().parent.parent / "target/release/lairwright"
ROUNDS: int = 7
BATCH: int = 200


def theirs(seed: int, folder: str) -> float:
    started = time.perf_counter()
    params = GenerationParams()
    params.room_count = (12, 12)
    with contextlib.redirect_stdout(io.StringIO()):
        convert_dungeon(DungeonGenerator(params).generate(seed=seed)).render_to_png(f"{folder}/theirs.png")
    return time.perf_counter() - started


def ours(seed: int, folder: str) -> float:
    """One dungeon's share of a batch, the process's start included."""
    started = time.perf_counter()
    flags = ["--seed", str(seed), "--count", str(BATCH), "--format", "png", "--out", f"{folder}/{seed}"]
    subprocess.run([BINARY, "generate", *flags], check=True, capture_output=True)
    return (time.perf_counter() - started) / BATCH


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rounds = [(theirs(seed, folder), ours(seed, folder)) for seed in range(1, ROUNDS + 1)]
        size = statistics.median(picture.stat().st_size for picture in Path(folder).glob("*/*.png"))
    slow, fast = (statistics.median(times) for times in zip(*rounds))
    print(f"dungeongen {slow * 1000:.0f} ms, lairwright {fast * 1000:.1f} ms: {slow / fast:.0f} times as fast")
    print(f"lairwright's median PNG: {size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
