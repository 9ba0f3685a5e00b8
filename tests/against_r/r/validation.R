# Three models: two fitted on the development patients, and a typed-in formula whose risks tie.

variables <- prepare(development)
used <- list(combined = c(clinical, "volume", "f01", "f04", "gappy"), clinical = clinical)

fitted_model <- function(names) {
  fit <- logistic_fit(variables[names], development$event)
  units <- units_of(columns(variables[names]), development$scanner)
  points <- coords(curve_of(fit$y, fitted(fit)), "all")
  wald <- cbind(confint.default(fit)[-1, ] * units, coef(summary(fit))[-1, 4])
  list(
    coefficients = as.list(setNames(coef(fit)[-1] * units, names(units))),
    intervals = setNames(lapply(asplit(wald, 1), as.vector), names(units)),
    youden = youden(fit$y, fitted(fit)),
    sensitive = max(points$threshold[points$sensitivity >= 0.9])
  )
}
fits <- lapply(used, fitted_model)

event <- external$event
score <- function(names, ...) logistic(variables[names], development$event)(prepare(external, development, ...))
log_odds <- c(lapply(used, score), list(formula = -1.2 + 0.04 * external$volume + 0.3 * (external$sex == "male")))
cutoffs <- c(lapply(fits, `[[`, "youden"), formula = 0.4)

with_interval <- function(name, value, interval) {
  setNames(list(value, as.vector(interval)), paste0(name, c("", "_interval")))
}
wald <- function(name, fit, term) with_interval(name, coef(fit)[[term]], confint.default(fit)[term, ])
wilson <- function(name, right) {
  with_interval(name, mean(right), prop.test(sum(right), length(right), correct = FALSE)$conf.int)
}
delong <- function(event, score) as.numeric(ci.auc(curve_of(event, score), method = "delong"))[c(2, 1, 3)]
recalibration <- function(score, rows = TRUE) glm(event[rows] ~ score[rows], binomial, control = precisely)

appraisal <- function(score, cutoff) {
  risk <- plogis(score)
  called <- risk >= cutoff
  by_rms <- val.prob(risk, event, pl = FALSE)
  stopifnot(abs(by_rms[["Slope"]] - coef(recalibration(score))[[2]]) < 1e-3) # rms stops sooner than glm here
  net_benefit <- function(threshold) {
    treated <- risk >= as.numeric(threshold)
    harm <- exp(qlogis(as.numeric(threshold)))
    mean(treated[event == 1]) * mean(event) - mean(treated[event == 0]) * mean(1 - event) * harm
  }
  c(
    with_interval("auc", overall_auc(event, score), delong(event, score)[-1]),
    wald("calibration_in_the_large", glm(event ~ offset(score), binomial, control = precisely), 1),
    wald("calibration_slope", recalibration(score), 2),
    wilson("sensitivity", called[event == 1]), wilson("specificity", !called[event == 0]),
    wilson("ppv", event[called] == 1), wilson("npv", event[!called] == 0),
    list(brier = by_rms[["Brier"]], net_benefit = each(as.character(1:9 / 10), net_benefit))
  )
}

tests <- combn(names(log_odds), 2, simplify = FALSE, function(pair) {
  curves <- lapply(log_odds[pair], curve_of, event = event)
  with(roc.test(curves[[1]], curves[[2]], method = "delong", paired = TRUE), {
    data.frame(value = -diff(unname(estimate)), low = conf.int[1], high = conf.int[2], p_value = p.value)
  })
})
differences <- transform(do.call(rbind, tests), p_value = p.adjust(p_value, "holm"))

registered <- score(used$combined, register = TRUE)
updated <- coef(recalibration(registered))
cross_validated <- unsplit(lapply(split(seq_along(event), draws$recalibration_folds), function(out) {
  plogis(drop(cbind(1, registered[out]) %*% coef(recalibration(registered, -out))))
}), draws$recalibration_folds)

risk <- plogis(log_odds$combined)
tenth <- cut(risk, quantile(risk, 0:10 / 10), include.lowest = TRUE)
grid <- seq(quantile(risk, 0.025), quantile(risk, 0.975), length.out = 40)
smooth <- approx(lowess(risk, event, iter = 0, delta = 0.002), xout = grid, ties = mean)$y

# Newcombe's score interval, with Hanley and McNeil's Q1 and Q2, when 6 events all outrank 9 others.
standard_error <- function(auc, half = (6 + 9) / 2) {
  q <- c(auc / (2 - auc), 2 * auc^2 / (1 + auc))
  sqrt((auc * (1 - auc) + (half - 1) * sum(q - auc^2)) / (6 * 9))
}

charted <- transform(development[c("event", "sex", "stage", "volume")], stage = or_unknown(stage))
options(datadist = datadist(charted))
chart <- nomogram(
  lrm(event ~ sex + stage + volume, charted, eps = 1e-10),
  sex = c("female", "male"), stage = c("I", "II", "III", "unknown"), volume = seq(0, 100, 20)
)

list(
  fits = fits,
  nomogram = each(c("sex", "stage", "volume"), function(name) unname(chart[[name]]$points)),
  appraisals = Map(appraisal, log_odds, cutoffs),
  registered = appraisal(registered, cutoffs$combined),
  differences = differences,
  subgroups = Map(delong, split(event, external$scanner), split(log_odds$formula, external$scanner)),
  tied_roc = sensitivities(event, log_odds$formula),
  calibration_curve = rbind(grid, pmin(pmax(smooth, 0), 1)),
  calibration_groups = unname(rbind(tapply(risk, tenth, mean), tapply(event, tenth, mean))),
  recalibrated = list(
    calibration = unname(updated), cutoff = plogis(sum(updated * c(1, qlogis(cutoffs$combined)))),
    brier = mean((cross_validated - event)^2)
  ),
  risks = unname(plogis(registered)),
  shift = lapply(c(list(Outcome = as.character(cohort$event)), cohort[used$combined]), group_p_value, cohort$set),
  lowest_behind_perfect = uniroot(function(auc) 1 - auc - 1.96 * standard_error(auc), c(0.1, 0.999), tol = 1e-12)$root
)
