import numpy as np
from scipy import special @special
np.seterr(all="ignore")

$definitions
def slope(x, h): return (log_target(x + h) - log_target(x - h)) / (2 * np.sum(h)) @hmc
def gradient(x): return slope(x, step / 1e4) @hmc line
def gradient(x): return np.array([slope(x, h) for h in np.eye($dimension) * step / 1e4]) @hmc space

rng = np.random.default_rng($seed)
step = $step @step
x = np.float64($start)
draws = [x]
while len(draws) < $length:
    y = rng.normal(x, step) @Try gaussian
    y = rng.uniform(x - step, x + step) @Try uniform
    y = rng.normal(0, $width$size) @Try global
    far = rng.random() < $share @Try mixed
    y = rng.normal(0, $width$size) if far else rng.normal(x, step) @Try mixed
    y = propose(x) @Try typed
    y = np.float64(y)  # for NaN outside the support @Try metropolis line roots
    p = push = rng.normal(0, 1$size) @Try hmc
    size = step * rng.uniform(0.8, 1.2) @Try hmc
    y = x @Try hmc
    for leap in range($leaps): @Try hmc
        p = p + size / 2 * gradient(y) @Try hmc
        y = y + size * p @Try hmc
        p = p + size / 2 * gradient(y) @Try hmc
    if not np.isfinite(log_target(y)): continue  # WRONG on purpose @Drop retry-outside
    log_ratio = log_target(y) - log_target(x) @Compare judges
    log_ratio += np.sum(y**2 - x**2) / (2 * $width**2) @Compare corrects global
    if far: log_ratio += np.sum(y**2 - x**2) / (2 * $width**2) @Compare corrects mixed
    log_ratio += log_q(x, y) - log_q(y, x) @Compare corrects typed
    log_ratio += np.sum(push**2 - p**2) / 2 @Compare hmc
    # WRONG on purpose: no Hastings factor @Compare no-hastings
    if np.log(rng.random()) < log_ratio: @Throw judges
        x = y @Move judges
    else: continue  # WRONG on purpose @Drop drop-rejections
    x = y  # WRONG on purpose @Move always-accept
    draws.append(x) @Record
np.savetxt("draws.csv", draws, delimiter=",", header="$names", comments="")
