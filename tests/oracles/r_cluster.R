# Writes r_cluster.json: a random table, and what R's `cluster` package makes of it.
# Run it in this folder with `Rscript r_cluster.R` (Debian: r-cran-cluster).
library(cluster)
set.seed(1)
n <- 40
table <- data.frame(
  x = round(rnorm(n, sd = 3), 3), y = round(rexp(n), 3),
  p = rbinom(n, 1, 0.3), q = rbinom(n, 1, 0.4), r = rbinom(n, 1, 0.2),
  s = factor(sample(3, n, TRUE)), t = factor(sample(4, n, TRUE))
)
flags <- list(asymm = c("p", "q", "r"))
gower <- daisy(table, "gower", type = flags)
weighted <- daisy(table, "gower", type = flags, weights = c(2, 1, 3, 1, 1, 0.5, 1))

numbers <- function(values) paste0("[", paste(sprintf("%.12g", as.numeric(values)), collapse = ","), "]")
entries <- c(lapply(table, numbers), list(
  gower = numbers(gower),
  weighted_gower = numbers(weighted),
  # The height at which each pair of rows is parted describes the whole tree.
  diana_numeric = numbers(cophenetic(as.hclust(diana(table[c("x", "y")])))),
  diana_gower = numbers(cophenetic(as.hclust(diana(gower))))
))
writeLines(c("{", paste0('"', names(entries), '": ', entries, collapse = ",\n"), "}"), "r_cluster.json")
