data { int N; vector[N] x; array[N] int y; }
parameters { real a; real b; }
model { a ~ normal(0, 2); b ~ normal(0, 2); y ~ bernoulli(Phi(a + b * x)); }
