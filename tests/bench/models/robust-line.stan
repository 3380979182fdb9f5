data { int N; vector[N] x; vector[N] z; vector[N] y; }
parameters { real a; real b; real c; real<lower=0> s; real<lower=0> nu; }
model { a ~ normal(0, 5); b ~ normal(0, 5); c ~ normal(0, 5); s ~ exponential(1); nu ~ gamma(2, 0.1);
  y ~ student_t(nu, a + b * x + c * z, s); }
