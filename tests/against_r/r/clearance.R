event <- development$event
variables <- prepare(development)

replicate_in_halves <- function(x, threshold) {
  correlations <- function(rows) drop(cor(x[rows, ], event[rows]))
  lapply(lapply(draws$halves, members), function(half) {
    first <- correlations(half)
    second <- correlations(!half)
    taken <- abs(first) > threshold
    list(
      first = unname(first), second = unname(second), count = sum(taken),
      rp = if (sum(taken) >= 3) cor(first[taken], second[taken]) else NA,
      replicated = if (any(taken)) mean(sign(first[taken]) * second[taken]) else 0,
      uncertainty = 1 - second[taken] / first[taken]
    )
  })
}
pooled <- function(halves, part) unlist(lapply(halves, `[[`, part), use.names = FALSE)

clearance <- function(names, threshold) {
  x <- columns(variables[names])
  halves <- replicate_in_halves(x, threshold)
  shuffled <- sapply(draws$shuffles, function(rows) {
    mean(pooled(replicate_in_halves(x[rows, ], threshold), "replicated"))
  })
  rp <- pooled(halves, "rp")
  replicated <- mean(pooled(halves, "replicated"))
  list(
    summary = list(
      features = ncol(x), mean_rp = mean(rp, na.rm = TRUE), sd_rp = sd(rp, na.rm = TRUE),
      splits_without_rp = sum(is.na(rp)),
      relative_uncertainty = mean(pooled(halves, "uncertainty")), replicated_correlation = replicated,
      p_value = mean(c(replicated, shuffled) >= replicated)
    ),
    fields = list(rp = rp, features_per_split = pooled(halves, "count"), shuffled_replicated = shuffled),
    first_split = halves[[1]][c("first", "second")]
  )
}

list(signal = clearance(radiomic_of(variables), 0.2), noise = clearance(complete_features[15:30], 0.12))
