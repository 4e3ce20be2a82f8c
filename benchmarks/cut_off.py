"""A cut-off's bootstrap interval beside pROC's `ci.coords`, in CPU seconds, on simulated markers.

./run python -m benchmarks.cut_off
"""

import subprocess
from time import process_time

import numpy as np

from vestibstats import stats

DRAWS = 2000
# pROC makes fewer draws, and its time is scaled up to DRAWS.
PROC_DRAWS = {1000: 500, 100_000: 20}
IN_R = """set.seed(0); y <- rbinom({n}, 1, 0.3); r <- pROC::roc(y, rnorm({n}, y), quiet = TRUE)
cat(sum(system.time(pROC::ci.coords(r, "best", ret = "threshold", boot.n = {draws},
  best.policy = "random"))[1:2]))"""

if __name__ == "__main__":
    generator = np.random.default_rng(0)
    for n, draws in PROC_DRAWS.items():
        truth = generator.random(n) < 0.3
        start = process_time()
        stats.cut_off(truth, generator.normal(truth), draws=DRAWS)
        ours = process_time() - start
        shown = subprocess.check_output(["Rscript", "-e", IN_R.format(n=n, draws=draws)])
        theirs = float(shown) * DRAWS / draws
        print(f"{n} patients: {ours:.3g} s, pROC {theirs:.3g} s, {theirs / ours:.1f}x", flush=True)
