"""Holds "Copy as Stan" against Stan itself: the same differences of log-density, and the same gradients.

Needs `pip install stanli`. Run it from the top of the project.
"""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import stanli

TOLERANCE = 1e-8
MODELS = [
    "y ~ normal(a + b*(x - mean(x))/sd(x), s); a, b ~ student_t(3, 0, 2.5); s ~ half_cauchy(2)",
    "y ~ student_t(nu, a[g] + b[g]*x, s); a[g] ~ normal(m, t); b[g] ~ double_exponential(0, 1); m ~ logistic(0, 1); nu ~ gamma(2, 0.1), nu > 1; s, t ~ exponential(1/2)",
    "k ~ poisson(n*r[g]); r[g] ~ gamma(a, b); a, b ~ lognormal(0, 1)",
    "k ~ poisson_log(log(n) + a + b*x + c*x^2); a, b, c ~ normal(0, 2)",
    "k ~ neg_binomial_2(m, phi); log(m) = a[g] + b*x; a[g], b ~ normal(0, 1); phi ~ inv_gamma(2, 3)",
    "k ~ binomial(n, p[g]); p[g] ~ beta(m*s, (1 - m)*s); m ~ uniform(0, 1); s ~ weibull(2, 5)",
    "k ~ beta_binomial(n, a, b); a, b ~ chi_square(3)",
    "k ~ binomial_logit(n, m + t*z[g] + u[h]); z[g] ~ normal(0, 1); u[h] ~ normal(0, t/2); m ~ flat(); t ~ half_normal(1)",
    "d ~ bernoulli(Phi(a + b*x)); a, b ~ cauchy(0, 1)",
    "d ~ bernoulli(p); p = lapse/2 + (1 - lapse)*inv_logit(b*(x - c)); lapse ~ beta(1, 9), lapse < 0.5; b ~ normal(1, 1), b > 0; c ~ normal(0, 1)",
    "d ~ bernoulli_logit(a[g] - a[g2]); a[g] ~ normal(0, 1)",
    "w ~ lognormal(a + b*x, exp(c + e*x)); a, b, c, e ~ normal(0, 1)",
    "w ~ gamma(s, s/m); m = exp(a + b*(h == 2)); a, b ~ dnorm(0, sd = 3); s ~ dgamma(2, scale = 2)",
    "w ~ weibull(s, exp(a[g])); a[g] ~ normal(c0 + c1*level, 1); c0, c1 ~ normal(0, 1); s ~ dexp(1)",
    "w ~ exponential(x > 0 ? r1 : r2); r1, r2 ~ gamma(1.5, 1), r2 > r1",
    "f ~ beta(m*p, (1 - m)*p); logit(m) = a + b*x; a, b ~ normal(0, 1); p ~ half_normal(10)",
    "y ~ normal(c + p1*lag(y, 1) + p2*lag(y, 3), s); c ~ normal(0, 1); p1 ~ uniform(-1, 1); p2 ~ uniform(-1, 1 - abs(p1)); s ~ exponential(1)",
    "target += log_mix(q, normal_lpdf(y | m1, s), cauchy_lpdf(y | m2, s)); m1, m2 ~ normal(0, 2), m1 < m2; q ~ beta(2, 2); s ~ lognormal(0, 1)",
    "target += k == 0 ? log_sum_exp(log(z), log1m(z) - r) : log1m(z) + poisson_lpmf(k | r); z ~ beta(1, 1); r ~ gamma(2, 1)",
    "log(w) ~ normal(A*exp(-r*n/10) + min(B, 2)*sin(2*pi*x), σ); A, B ~ normal(0, prior_sd); r, σ ~ lognormal(0, 1); prior_sd = 3; half_life = log(2)/r",
    "y1 ~ normal(m, s1); y2 ~ normal(m + gap, s2); y1 = [1.5, 2, -1]; y2 = c(3, 4.5, 2, 6); m, gap ~ normal(0, 5); s1, s2 ~ half_cauchy(1); target += -(s1 - s2)^2/2",
    "gappy ~ normal(t[g], n/4); t[g] = m + u*z[g]; z[g] ~ student_t(4); m ~ normal(0, 5), -3 < m < 3; u ~ cauchy(0, 5), u > 0; gap = t[A] - t[B]",
    "heads ~ binomial(flips, real); real ~ beta(a, 2*a); heads = 7; flips = 12; a = 1.5",
    "f ~ uniform(-lo[g], 1 + hi); lo[g] ~ exponential(1), lo[g] > level/10; hi ~ inv_gamma(3, 1)",
    'y ~ normal(a + b*scale(x) + c*(g == "B"), s); a, b, c ~ normal(0, 2); s ~ normal(0, 3)',
    "y ~ normal(a + b*(x - min(x))/(max(x) - min(x)), s); a, b ~ normal(0, 2); s ~ cauchy(0, 1)",

]


def table():
    random, rows = np.random.default_rng(1), 60
    g, n = np.arange(rows) % 4, random.integers(3, 12, rows)
    y = random.normal(1, 2, rows).round(3)
    columns = {
        "g": np.array(list("ABCD"))[g], "g2": np.array(list("ABCD"))[(g + random.integers(1, 4, rows)) % 4], "h": random.integers(1, 4, rows),
        "level": np.array([0.5, 1.25, 2, 4])[g], "x": random.normal(0, 1, rows).round(3), "y": y, "n": n, "k": random.binomial(n, 0.3),
        "d": random.integers(0, 2, rows), "w": random.gamma(2, 1, rows).round(3) + 0.01, "f": random.uniform(0.05, 0.95, rows).round(3),
        "gappy": np.where(np.arange(rows) % 7 == 5, "NA", y.astype(str)),
    }
    return "\n".join([",".join(columns), *(",".join(map(str, row)) for row in zip(*columns.values()))])


def worst_gap(export):
    stan = stanli.Model(stan_code=export["program"], data=export["data"])
    # Stan has the parameters in the order in which they are declared.
    block = re.search(r"^parameters {(.*?)^}", export["program"], re.S | re.M).group(1)
    declared = re.findall(r"(\w+);", block)
    order = sorted(range(len(export["names"])), key=lambda index: declared.index(export["names"][index].split("[")[0]))
    gaps, offsets = [], []
    for point in export["points"]:
        value, gradient = stan.log_prob_grad(np.array(point["unconstrained"])[order])
        offsets.append(value - point["logDensity"])
        gaps.append(np.max(np.abs(gradient - np.array(point["gradient"])[order]) / np.maximum(1, np.abs(gradient))))
    return max(np.max(gaps), np.ptp(offsets))


failures = 0
with tempfile.TemporaryDirectory() as folder:
    model, data = Path(folder, "model"), Path(folder, "data")
    data.write_text(table())
    for text in MODELS:
        model.write_text(text)
        printed = subprocess.run(["cargo", "run", "-q", "--example", "to_stan", model, data], stdout=subprocess.PIPE, check=True)
        try:
            gap = worst_gap(json.loads(printed.stdout))
        except RuntimeError as refusal:
            print(refusal)
            gap = np.inf
        failures += not gap < TOLERANCE
        print(f"{gap:.0e}  {text[:100]}")
sys.exit(failures)
