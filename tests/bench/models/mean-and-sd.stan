data { int N; vector[N] y; }
parameters { real m; real<lower=0> s; }
model { m ~ normal(0, 10); s ~ cauchy(0, 5); y ~ normal(m, s); }
