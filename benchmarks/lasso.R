# Called by lasso.py with a folder of inputs. Times cv.glmnet over the samples and writes its answers there.
suppressMessages(library(glmnet))
setwd(commandArgs(trailingOnly = TRUE)[1])
read <- function(name) as.matrix(read.table(paste0(name, ".txt")))
values <- read("values")
events <- read("events")[, 1]
rows <- read("rows") + 1
folds <- read("folds") + 1
columns <- read("columns") == 1

fit <- function(i) {
  cv.glmnet(values[rows[i, ], columns[i, ]], events[rows[i, ]], family = "binomial", foldid = folds[i, ])
}
invisible(fit(1))
seconds <- system.time(fits <- lapply(seq_len(nrow(rows)), fit))[["elapsed"]]

answers <- sapply(seq_along(fits), function(i) {
  c(fits[[i]]$index[1] - 1, min(fits[[i]]$cvm), predict(fits[[i]], values[, columns[i, ]], s = "lambda.min"))
})
write.table(t(answers), "answers.txt", row.names = FALSE, col.names = FALSE)
cat(seconds)
