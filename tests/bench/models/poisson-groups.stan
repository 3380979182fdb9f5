data { int N; int G; array[N] int g; vector[N] x; array[N] int y; }
parameters { vector[G] z; real m; real b; real<lower=0> t; }
model { z ~ std_normal(); m ~ normal(0, 2); b ~ normal(0, 2); t ~ normal(0, 1);
  y ~ poisson_log(m + t * z[g] + b * x); }
