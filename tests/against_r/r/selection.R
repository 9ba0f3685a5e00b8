event <- development$event
variables <- prepare(development)

# Backward elimination

likelihood_ratio <- function(among) {
  if (!length(among)) return(numeric())
  fit <- glm(reformulate(among, "event"), binomial, c(variables, list(event = event)), control = precisely)
  setNames(drop1(fit, test = "LRT")[among, "Pr(>Chi)"], among)
}

# What is left, and the p-value that decided each step.
backward <- function(candidates, p_enter, p_stay) {
  alone <- sort(sapply(candidates, likelihood_ratio, USE.NAMES = FALSE))
  kept <- names(which(alone < p_enter))
  kept <- kept[cumsum(vapply(variables[kept], ncol, 0)) <= min(table(event)) / 5]
  deciding <- numeric()
  while (length(kept)) {
    tests <- likelihood_ratio(kept)
    deciding <- c(deciding, max(tests))
    if (max(tests) < p_stay) break
    kept <- kept[-which.max(tests)]
  }
  list(kept = kept, alone = alone, deciding = deciding)
}

# The product shows no p-value of these tests, but a threshold just below one and just above it must matter.
either_side <- function(p) as.vector(outer(c(1 - 1e-5, 1 + 1e-5), unname(p[p > 0.011 & p < 0.99])))
trial <- function(predictors, candidates, p_enter, p_stay) {
  settings <- list(predictors = predictors, p_enter = p_enter, p_stay = p_stay)
  list(settings = settings, selected = I(sort(backward(candidates, p_enter, p_stay)$kept)))
}
around_each_test <- function(predictors, candidates, p_enter) {
  whole <- backward(candidates, p_enter, 0)
  c(
    lapply(either_side(whole$alone[whole$alone < p_enter]), function(p) trial(predictors, candidates, p, 1)),
    lapply(either_side(whole$deciding), function(p) trial(predictors, candidates, p_enter, p)),
    list(trial(predictors, candidates, 0.2, 0.05))
  )
}

# Median splits, without the first patient, so that each median is someone's value. No variable is dropped.
odd <- development[-1, ]
numbers <- prepare(odd)[c("volume", "f01", "f05", "f07", "f08")]
halved <- lapply(numbers, function(x) 1 * (x > median(x)))
deviance_of <- function(x) deviance(logistic_fit(list(x), odd$event))
is_split <- sapply(halved, deviance_of) < sapply(numbers, deviance_of)
stopifnot(any(is_split), !all(is_split))
split_fit <- logistic_fit(replace(numbers, is_split, halved[is_split]), odd$event)
split_terms <- coef(split_fit)[-1] * ifelse(is_split, 1, units_of(columns(numbers), odd$scanner))

# Searches: a ridge with C = 1, judged by its mean within-scanner AUC over folds

fitness <- function(chosen) {
  x <- columns(variables[chosen])
  x <- scale(x) * sqrt(nrow(x) / (nrow(x) - 1))
  mean(sapply(split(seq_along(event), draws$search_folds), function(out) {
    beta <- ridge(x[-out, ], event[-out], standardize = FALSE)
    within_auc(event[out], cbind(1, x[out, ]) %*% beta, development$scanner[out])
  }))
}

searched <- c(clinical, "volume", "f01", "f02", "f20")
chosen <- character()
trace <- 0.5
while (length(left <- setdiff(searched, chosen))) {
  aucs <- round(sapply(left, function(name) fitness(c(chosen, name))), 12)
  if (max(aucs) <= max(trace)) break
  chosen <- c(chosen, names(which.max(aucs)))
  trace <- c(trace, max(aucs))
}
every_set <- unlist(lapply(seq_along(searched), combn, x = searched, simplify = FALSE), recursive = FALSE)

list(
  set_aside = Filter(nzchar, lapply(development[features], why_set_aside)),
  screen = screen(variables, event, development$scanner, draws$screen),
  backward = c(around_each_test("combined", names(variables), 0.2), around_each_test("clinical", clinical, 1)),
  median_splits = as.list(setNames(split_terms, names(numbers))),
  forward = list(selected = sort(chosen), best_aucs = trace),
  best_of_every_set = max(sapply(every_set, fitness))
)
