"""Times Stan on each program named, from its text to 4 chains of 1,000 draws after 1,000 of warm-up.

Needs `pip install stanli`. Prints, for each, the median over three seeds as JSON.
"""
import json
import statistics
import sys
import time
from pathlib import Path

import stanli


def measure(program, data, seed):
    began = time.perf_counter()
    model = stanli.Model(stan_code=program, data=data)
    compiled = time.perf_counter()
    fit = model.sample(seed=seed, refresh=0, parallel_chains=1)
    ended = time.perf_counter()
    # The same run again, since only a saved warm-up has its gradients counted.
    counts = model.sample(seed=seed, refresh=0, parallel_chains=1, save_warmup=True).sampler_stats
    gradients = counts[:, :, stanli.SAMPLER_COLUMNS.index("n_leapfrog__")].sum()
    return min(fit.summary().ess_bulk) / (ended - began), gradients / (ended - compiled)


found = {}
for path in (path for folder in sys.argv[1:] for path in sorted(Path(folder).glob("*.stan"))):
    data = json.loads(Path(f"{path}.json").read_text())
    ess, gradients = zip(*(measure(path.read_text(), data, seed) for seed in (1, 2, 3)))
    found[path.stem] = {"essPerSecond": statistics.median(ess), "gradientsPerSecond": statistics.median(gradients)}
print(json.dumps(found))
