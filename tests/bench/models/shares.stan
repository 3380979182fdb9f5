data { int N; vector[N] x; vector[N] y; }
parameters { real a; real b; real<lower=0> k; }
model { vector[N] m = inv_logit(a + b * x); a ~ normal(0, 2); b ~ normal(0, 2); k ~ gamma(2, 0.1);
  y ~ beta(m * k, (1 - m) * k); }
