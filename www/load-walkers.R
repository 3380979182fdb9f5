# The walkers are independent: one draw from each.
x <- read.csv("draws.csv")[["x"]]
print(mean(x), digits = 10)
