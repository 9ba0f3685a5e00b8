models <- list(logistic = logistic, "naive-bayes" = naive_bayes)
sets <- c("clinical", "volume", "clinical+volume", "radiomic", "combined")

variables_of <- function(model, predictors, passed) {
  if (model == "logistic") passed <- head(passed, 2)
  switch(predictors,
    scanner = "scanner", clinical = clinical, volume = "volume", "clinical+volume" = c(clinical, "volume"),
    radiomic = passed, combined = c(clinical, "volume", passed)
  )
}

prepared_split <- function(draw, register = FALSE) {
  rows <- members(draw$training)
  variables <- prepare(development, development[rows, ], register)
  variables$scanner <- model.matrix(~scanner, development)[, -1]
  passed <- screened(only_rows(variables, rows), development$event[rows], development$scanner[rows], draw$screen)
  list(rows = rows, variables = variables, passed = passed)
}

trial <- function(split, model, predictors, scanner = development$scanner) {
  event <- development$event
  training <- split$rows
  out <- !training
  used <- variables_of(model, predictors, split$passed)
  score <- round(models[[model]](only_rows(split$variables[used], training), event[training])(split$variables), 11)
  called <- score[out] >= youden(event[training], score[training])
  headline <- if (predictors == "scanner") rep("all", length(event)) else scanner
  list(
    auc = within_auc(event[out], score[out], headline[out]), overall_auc = overall_auc(event[out], score[out]),
    training_auc = within_auc(event[training], score[training], headline[training]),
    sensitivity = mean(called[event[out] == 1]), specificity = mean(!called[event[out] == 0]),
    accuracy = mean(called == event[out]),
    roc = over_scanners(event[out], score[out], scanner[out], sensitivities),
    score = score[out], event = event[out], used = used
  )
}
part <- function(trials, name) unlist(lapply(trials, `[[`, name), use.names = FALSE)

# Nadeau and Bengio's test is the one-sample t-test, with the spread about the mean widened.
corrected_t <- function(values, splits) {
  training <- part(splits, "rows")
  widened <- mean(values) + (values - mean(values)) * sqrt(1 + length(values) * sum(!training) / sum(training))
  test <- t.test(widened)
  list(value = mean(values), low = test$conf.int[1], high = test$conf.int[2], p_value = test$p.value)
}

summary_row <- function(splits, model, predictors) {
  trials <- lapply(splits, trial, model, predictors)
  test <- corrected_t(part(trials, "auc"), splits)
  # Other models take their cut-off from inner folds, which R is not given.
  means <- c("overall_auc", "training_auc", if (model == "logistic") c("sensitivity", "specificity", "accuracy"))
  c(
    list(held_out_auc = test$value, held_out_interval = c(max(test$low, 0), min(test$high, 1))),
    each(means, function(name) mean(part(trials, name)))
  )
}

splits <- lapply(draws$splits, prepared_split)
folds <- lapply(draws$folds, prepared_split)
contenders <- c("logistic scanner", outer(names(models), sets, paste))
on_splits <- function(contender, work) do.call(work, as.list(strsplit(contender, " ")[[1]]))
aucs <- each(contenders, function(name) on_splits(name, function(...) part(lapply(splits, trial, ...), "auc")))

# The first is fixed in advance, and Holm's adjustment covers the rest.
pairs <- list(
  c("logistic combined", "logistic clinical+volume"), c("naive-bayes combined", "naive-bayes clinical+volume"),
  c("logistic radiomic", "logistic clinical"), c("logistic combined", "naive-bayes combined")
)
gains <- lapply(pairs, function(pair) corrected_t(aucs[[pair[1]]] - aucs[[pair[2]]], splits))
adjusted <- p.adjust(part(gains, "p_value"), "holm")

combined <- lapply(splits, trial, "logistic", "combined")
in_folds <- lapply(folds, trial, "logistic", "combined")
left_out <- lapply(lapply(draws$by_scanner, prepared_split, register = TRUE), trial, "logistic", "radiomic")

everyone <- prepare(development)
one_scanner <- rep("all", nrow(development))
once <- list(variables = everyone, passed = screened(everyone, development$event, one_scanner, draws$published_screen))
published <- lapply(splits, function(split) trial(c(once, split["rows"]), "logistic", "combined"))

# Freezing naive Bayes: its held-out scores give the calibration and the cut-off.
bayes <- lapply(folds, trial, "naive-bayes", "combined")
raw <- part(bayes, "score")
compressed <- atan((raw - median(raw)) / (diff(quantile(raw, c(0.1, 0.9))) / 2))
bulk <- quantile(compressed, c(0.05, 0.95))
tamed <- pmin(pmax(compressed, bulk[1] - diff(bulk) / 2), bulk[2] + diff(bulk) / 2)
platt <- glm(part(bayes, "event") ~ tamed, binomial, control = precisely)
risks <- plogis(coef(platt)[[1]] + coef(platt)[[2]] * compressed)

list(
  rows = each(contenders, function(name) on_splits(name, function(...) summary_row(splits, ...))),
  differences = setNames(Map(c, gains, adjusted_p_value = adjusted), sapply(pairs, paste, collapse = " - ")),
  roc = rowMeans(sapply(combined, `[[`, "roc")),
  selection_frequency = as.list(table(part(combined, "used")) / length(splits)),
  as_published_auc = mean(part(published, "overall_auc")),
  folds = summary_row(folds, "logistic", "combined"),
  pooled_auc = overall_auc(part(in_folds, "event"), part(in_folds, "score")),
  auc_by_scanner = as.list(setNames(part(left_out, "auc"), c("A", "B", "C"))),
  frozen_bayes = list(
    calibration = unname(coef(platt)), cutoff = youden(platt$y, risks), held_out_auc = mean(part(bayes, "auc"))
  )
)
