# The inputs, and the steps of docs/methods.md that several topics take.

cohort <- read.csv("inputs/synthetic_cohort.csv", na.strings = "")
development <- cohort[cohort$set == "development", ]
external <- cohort[cohort$set == "external", ]
draws <- read_json("inputs/draws.json", simplifyVector = TRUE, simplifyDataFrame = FALSE, simplifyMatrix = FALSE)

complete_features <- sprintf("f%02d", 1:30)
features <- sort(c(complete_features, "gappy", "flat", "mostly_zero", "sparse"))
clinical <- c("age", "sex", "stage")

members <- function(text) strsplit(text, "")[[1]] == "1"
each <- function(names, work) lapply(setNames(nm = names), work)
or_unknown <- function(values) ifelse(is.na(values), "unknown", values)

# Preparation

why_set_aside <- function(values) {
  known <- na.omit(values)
  if (mean(is.na(values)) > 0.2) return("missing")
  if (abs(sd(known) / mean(known)) <= 0.05) return("hardly varying")
  if (max(table(known)) / length(values) > 0.3) return("the same")
  ""
}

# A scanner that `known` lacks takes the mean and SD of all of `known`.
standardised <- function(patients, known, feature) {
  values <- patients[[feature]]
  for (scanner in unique(patients$scanner)) {
    like <- if (scanner %in% known$scanner) known[known$scanner == scanner, feature] else known[[feature]]
    rows <- patients$scanner == scanner
    values[rows] <- (values[rows] - mean(like, na.rm = TRUE)) / sd(like, na.rm = TRUE)
  }
  values
}

# Each variable's columns, named as the product names them. `register` lets new scanners use their own features.
prepare <- function(patients, training = patients, register = FALSE) {
  filled <- function(values, typical) replace(values, is.na(values), median(typical, na.rm = TRUE))
  dummies <- function(name) {
    levels <- sort(unique(or_unknown(training[[name]])), method = "radix")[-1]
    `colnames<-`(1 * outer(or_unknown(patients[[name]]), levels, "=="), paste0(name, ": ", levels))
  }
  known <- if (register) rbind(training, patients[!patients$scanner %in% training$scanner, ]) else training
  radiomic <- each(features[sapply(training[features], why_set_aside) == ""], function(name) {
    values <- filled(standardised(patients, known, name), standardised(training, training, name))
    matrix(values, dimnames = list(NULL, name))
  })
  age <- cbind(age = filled(patients$age, training$age), "age: missing" = is.na(patients$age))
  c(list(age = age, sex = dummies("sex"), stage = dummies("stage"), volume = cbind(volume = patients$volume)), radiomic)
}

columns <- function(variables, rows = TRUE) do.call(cbind, unname(variables))[rows, , drop = FALSE]
only_rows <- function(variables, rows) lapply(variables, function(x) x[rows, , drop = FALSE])
radiomic_of <- function(variables) intersect(names(variables), features)

# What turns a coefficient into the product's unit: the within-scanner SD for a feature, else 1.
units_of <- function(x, scanner) {
  groups <- 1 * outer(scanner, unique(scanner), "==")
  sapply(colnames(x), function(name) if (name %in% features) sigma(lm(x[, name] ~ 0 + groups)) else 1)
}

# Discrimination

curve_of <- function(event, score) roc(event, as.vector(score), levels = 0:1, direction = "<")
overall_auc <- function(event, score) as.numeric(auc(curve_of(event, score)))

# The mean of `measure` over scanners, weighted by their pairs of an event and a non-event.
over_scanners <- function(event, score, scanner, measure) {
  rows <- Filter(function(own) length(unique(event[own])) == 2, split(seq_along(event), scanner))
  pairs <- sapply(rows, function(own) prod(table(event[own])))
  drop(sapply(rows, function(own) measure(event[own], score[own])) %*% pairs) / sum(pairs)
}
within_auc <- function(event, score, scanner) over_scanners(event, score, scanner, overall_auc)

# The top of the ROC curve at false-positive rates of 0, 0.01, ... 1.
sensitivities <- function(event, score) {
  points <- coords(curve_of(event, score), "all")
  rate <- round(1 - rev(points$specificity), 10)
  approx(rate, rev(points$sensitivity), round(0:100 / 100, 10), ties = "ordered")$y
}

youden <- function(event, score) min(coords(curve_of(event, score), "best", best.method = "youden")$threshold)

# The screen, best feature first

screen <- function(variables, event, scanner, subsets) {
  x <- columns(variables[radiomic_of(variables)])
  median_auc <- apply(x, 2, function(values) {
    aucs <- sapply(lapply(subsets, members), function(rows) within_auc(event[rows], values[rows], scanner[rows]))
    round(median(pmax(aucs, 1 - aucs)), 12)
  })
  ranked <- data.frame(feature = colnames(x), median_auc, kept = FALSE, displaced_by = NA, correlation = NA)
  ranked <- ranked[order(-median_auc), ]
  for (row in which(ranked$median_auc > 0.6)) {
    r <- cor(x)[ranked$feature[row], ][ranked$feature[ranked$kept]]
    first <- which(abs(r) > 0.7)[1]
    if (is.na(first)) ranked$kept[row] <- TRUE else ranked[row, 4:5] <- list(names(r)[first], r[[first]])
  }
  `rownames<-`(ranked, NULL)
}

screened <- function(...) with(screen(...), feature[kept])

# Models: each returns a function from variables to log-odds

precisely <- glm.control(epsilon = 1e-13, maxit = 100)
logistic_fit <- function(variables, event) glm(event ~ columns(variables), binomial, control = precisely)

# With C = 1. glmnet takes no fewer than two columns, so there is one more, of zeros.
ridge <- function(x, event, ...) {
  fit <- glmnet(cbind(x, 0), event, "binomial", alpha = 0, lambda = 1 / length(event), thresh = 1e-16, ...)
  head(coef(fit)[, 1], -1)
}

# Where the outcomes are separated, glm's standard errors run away.
logistic <- function(variables, event) {
  fit <- logistic_fit(variables, event)
  beta <- if (max(diag(vcov(fit))) > 1e6) ridge(columns(variables), event) else coef(fit)
  function(new) drop(cbind(1, columns(new[names(variables)])) %*% beta)
}

# e1071 divides a variance by n - 1, and the product by n.
naive_bayes <- function(variables, event) {
  log_density <- function(name, new, rows) {
    seen <- variables[[name]][rows, , drop = FALSE]
    category <- function(seen, new) {
      counts <- c(sum(rowSums(seen) == 0), colSums(seen)) + 1
      log(proportions(counts))[1 + new %*% seq_len(ncol(new))]
    }
    if (name %in% c("sex", "stage")) return(category(seen, new))
    centre <- mean(seen[, 1])
    number <- dnorm(new[, 1], centre, sqrt(mean((seen[, 1] - centre)^2)), log = TRUE)
    if (ncol(seen) == 1) number else number + category(seen[, 2, drop = FALSE], new[, 2, drop = FALSE])
  }
  function(new) {
    ratio <- function(name) log_density(name, new[[name]], event == 1) - log_density(name, new[[name]], event == 0)
    qlogis(mean(event)) + unname(rowSums(sapply(names(variables), ratio)))
  }
}

# Two groups

group_p_value <- function(values, group) {
  if (is.numeric(values)) return(wilcox.test(values ~ group, exact = FALSE)$p.value)
  counts <- table(or_unknown(values), group)
  test <- suppressWarnings(chisq.test(counts))
  if (length(counts) == 4 && min(test$expected) < 5) fisher.test(counts)$p.value else test$p.value
}
