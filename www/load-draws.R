library(posterior)
d <- subset(read.csv("draws.csv", check.names = FALSE), burn_in == 0)
x <- matrix(d[["x"]], ncol = max(d$chain))
print(ess_mean(x), digits = 10)
