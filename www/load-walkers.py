import pandas as pd
# The walkers are independent: one draw from each.
x = pd.read_csv("draws.csv")["x"]
print(x.mean())
