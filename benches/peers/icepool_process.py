"""`python -m peers.icepool_process GAME CELLS`: solves a JSON list of cells, with icepool's caches cold."""

import json
import sys
import time

from peers import with_icepool

if __name__ == "__main__":
    solve, cells = getattr(with_icepool, sys.argv[1]), json.loads(sys.argv[2])
    started = time.perf_counter()
    answers = [solve(**cell) for cell in cells]
    json.dump({"seconds": time.perf_counter() - started, "answers": answers}, sys.stdout)
