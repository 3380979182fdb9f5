data { int N; vector[N] dose; vector[N] y; }
parameters { real<lower=0> v; real<lower=0> k; real<lower=0> s; }
model { v ~ lognormal(2, 1); k ~ lognormal(0, 1); s ~ exponential(1); y ~ normal(v * dose ./ (k + dose), s); }
