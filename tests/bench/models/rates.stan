data { int N; array[N] int n; array[N] int y; }
parameters { vector<lower=0, upper=1>[N] p; real<lower=0, upper=1> m; real<lower=0> k; }
model { m ~ beta(2, 2); k ~ gamma(2, 0.1); p ~ beta(m * k, (1 - m) * k); y ~ binomial(n, p); }
