data { int N; vector[N] x; vector[N] t; }
parameters { real a; real b; real<lower=0> k; }
model { a ~ normal(0, 3); b ~ normal(0, 3); k ~ gamma(2, 1); t ~ weibull(k, exp(a + b * x)); }
