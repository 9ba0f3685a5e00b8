# Of each pair of features with |r| above 0.9, the one with the higher mean |r| goes.
candidates <- function(variables) {
  r <- abs(cor(columns(variables[radiomic_of(variables)])))
  redundant <- apply(r > 0.9 & outer(rowMeans(r), rowMeans(r), ">"), 1, any)
  variables[setdiff(names(variables), names(which(redundant)))]
}

lasso <- function(x, event, folds) {
  cv.glmnet(x, event, family = "binomial", foldid = folds, thresh = 1e-12, maxit = 1e8)
}

described <- function(patients, folds) {
  x <- columns(candidates(prepare(patients)))
  fit <- lasso(x, patients$event, folds)
  units <- units_of(x, patients$scanner)
  chosen <- function(rule) {
    beta <- coef(fit, rule)[, 1]
    list(
      lambda = fit[[rule]], intercept = beta[[1]], coefficients = as.list((beta[-1] * units)[beta[-1] != 0]),
      apparent_auc = within_auc(patients$event, predict(fit, x, rule), patients$scanner)
    )
  }
  steps <- seq(1, length(fit$lambda), 5)
  per_sd <- as.matrix(fit$glmnet.fit$beta)[, steps] * sqrt(colMeans(scale(x, scale = FALSE)^2))
  list(
    columns = ncol(x), lambdas = fit$lambda, deviance = fit$cvm, deviance_se = fit$cvsd, non_zero = unname(fit$nzero),
    every_fifth_step = lapply(asplit(round(per_sd, 6), 1), as.vector),
    min = chosen("lambda.min"), one_se = chosen("lambda.1se")
  )
}

event <- development$event
one_scanner <- rep("all", length(event))

refit <- function(everyone, kept, rows, folds, scanner) {
  x <- columns(everyone[kept])
  fit <- lasso(x[rows, ], event[rows], folds)
  score <- predict(fit, x, "lambda.min")
  auc_on <- function(part, groups = scanner) within_auc(event[part], score[part], groups[part])
  beta <- coef(fit, "lambda.min")[-1, 1]
  list(
    optimism = auc_on(rows) - auc_on(TRUE), out_of_bag = auc_on(-rows), overall = auc_on(-rows, one_scanner),
    used = unique(sub(":.*", "", names(which(beta != 0))))
  )
}
bootstrap <- function(sample, published) {
  everyone <- prepare(development, if (published) development else development[sample$rows, ])
  kept <- names(candidates(only_rows(everyone, sample$rows)))
  if (published) return(refit(everyone, kept, sample$rows, sample$published_folds, one_scanner))
  refit(everyone, kept, sample$rows, sample$folds, development$scanner)
}
mean_of <- function(refits, part) mean(sapply(refits, `[[`, part))

tall <- described(development, draws$lasso_folds)
refits <- lapply(draws$bootstraps, bootstrap, published = FALSE)
x <- columns(candidates(prepare(development)))
apparent_overall <- overall_auc(event, predict(lasso(x, event, draws$lasso_folds), x, "lambda.min"))

list(
  tall = tall,
  # glmnet warns that one outcome has few patients.
  wide = suppressWarnings(described(development[development$scanner == "C", ], draws$wide_lasso_folds)),
  bootstrap = list(
    corrected_auc = tall$min$apparent_auc - mean_of(refits, "optimism"),
    held_out_auc = mean_of(refits, "out_of_bag"),
    overall_auc = mean_of(refits, "overall"),
    as_published_auc = apparent_overall - mean_of(lapply(draws$bootstraps, bootstrap, published = TRUE), "optimism"),
    selection_frequency = as.list(table(unlist(lapply(refits, `[[`, "used"))) / length(refits))
  ),
  out_of_bag_spread = unname(quantile(sapply(refits, `[[`, "out_of_bag"), c(0.025, 0.975)))
)
