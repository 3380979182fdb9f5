import arviz as az, pandas as pd
d = pd.read_csv("draws.csv").query("burn_in == 0")
x = d.pivot(index="chain", columns="draw", values="x").to_numpy()
print(float(az.ess(x, method="mean")))
