$definitions
slope <- function(x, h) (log_target(x + h) - log_target(x - h)) / (2 * sum(h)) @hmc
gradient <- function(x) slope(x, step / 1e4) @hmc line
gradient <- function(x) apply(diag(step / 1e4, $dimension), 1, slope, x = x) @hmc space

set.seed($seed)
step <- $step @step
x <- $start
draws <- list(x)
while (length(draws) < $length) {
  y <- rnorm($dimension, x, step) @Try gaussian
  y <- runif($dimension, x - step, x + step) @Try uniform
  y <- rnorm($dimension, 0, $width) @Try global
  far <- runif(1) < $share @Try mixed
  y <- if (far) rnorm($dimension, 0, $width) else rnorm($dimension, x, step) @Try mixed
  y <- propose(x) @Try typed
  p <- push <- rnorm($dimension) @Try hmc
  size <- step * runif(1, 0.8, 1.2) @Try hmc
  y <- x @Try hmc
  for (leap in 1:$leaps) { @Try hmc
    p <- p + size / 2 * gradient(y) @Try hmc
    y <- y + size * p @Try hmc
    p <- p + size / 2 * gradient(y) @Try hmc
  } @Try hmc
  if (!is.finite(log_target(y))) next  # WRONG on purpose @Drop retry-outside
  log_ratio <- log_target(y) - log_target(x) @Compare judges
  log_ratio <- log_ratio + sum(y^2 - x^2) / (2 * $width^2) @Compare corrects global
  if (far) log_ratio <- log_ratio + sum(y^2 - x^2) / (2 * $width^2) @Compare corrects mixed
  log_ratio <- log_ratio + log_q(x, y) - log_q(y, x) @Compare corrects typed
  log_ratio <- log_ratio + sum(push^2 - p^2) / 2 @Compare hmc
  # WRONG on purpose: no Hastings factor @Compare no-hastings
  if (isTRUE(log(runif(1)) < log_ratio)) { @Throw judges
    x <- y @Move judges
  } else next  # WRONG on purpose @Drop drop-rejections
  } @judges keeps
  x <- y  # WRONG on purpose @Move always-accept
  draws[[length(draws) + 1]] <- x @Record
}
writeLines(c("$names", sapply(draws, paste, collapse = ",")), "draws.csv")
