measured <- as.matrix(development[complete_features])
scanner <- development$scanner
# Within a scanner a method is one straight line per feature, so a few patients of each show all of it.
shown <- sort(unlist(lapply(split(seq_along(scanner), scanner), head, 3), use.names = FALSE))

combat <- function(values = measured, ...) {
  capture.output(adjusted <- suppressMessages(ComBat(t(values), scanner, BPPARAM = BiocParallel::SerialParam(), ...)))
  t(adjusted)[shown, ]
}
covariates <- cbind(1, columns(prepare(development)[clinical]))

# Each feature lacks every tenth patient of each scanner.
place <- ave(seq_along(scanner), scanner, FUN = seq_along)
with_gaps <- replace(measured, outer(place, seq_along(complete_features), "+") %% 10 == 0, NA)
# If any value is missing, sva's pooled variance divides by n - 1. The product's always divides by n.
combat_with_gaps <- function(...) {
  centre <- colMeans(with_gaps, na.rm = TRUE)
  known <- colSums(!is.na(with_gaps))
  t(centre + (t(combat(with_gaps, ...)) - centre) * sqrt((known - 1) / known))
}

raw <- as.matrix(development[features])
scaled <- apply(raw, 2, function(values) ave(values, scanner, FUN = scale))
q_values <- function(x) unname(p.adjust(apply(x, 2, function(values) kruskal.test(values, scanner)$p.value), "BH"))
boxes <- function(values) unname(t(sapply(split(values, scanner), quantile, c(5, 25, 50, 75, 95) / 100, na.rm = TRUE)))

list(
  rows = shown - 1,
  parametric = combat(),
  nonparametric = combat(par.prior = FALSE),
  parametric_covariates = combat(mod = covariates),
  nonparametric_covariates = combat(mod = covariates, par.prior = FALSE),
  parametric_reference = combat(ref.batch = "B"),
  nonparametric_reference_covariates = combat(mod = covariates, ref.batch = "B", par.prior = FALSE),
  parametric_gaps = combat_with_gaps(),
  nonparametric_gaps = combat_with_gaps(par.prior = FALSE),
  with_outcome = combat(mod = cbind(1, development$event)),
  standardised = scaled[shown, ],
  q_values = list(none = q_values(raw), standardise = q_values(scaled)),
  differing = sum(q_values(raw) < 0.05),
  event_rate_p_value = chisq.test(table(scanner, development$event))$p.value,
  event_rates = lapply(split(development$event, scanner), function(event) c(sum(event), length(event))),
  boxes = boxes(development$gappy),
  components = prcomp(measured[, 1:10], scale. = TRUE)$x[shown, 1:2] * sqrt(length(scanner) / (length(scanner) - 1))
)
