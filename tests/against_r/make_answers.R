# Works out in R what the product reports on the synthetic cohort in inputs/.
#
#   Rscript tests/against_r/make_answers.R [TOPIC ...]
#
# The last value of r/TOPIC.R becomes answers/TOPIC.json, which test_TOPIC.py reads. A new topic needs only
# those files, and any new package in the list below. common.R has what the topics share.

packages <- c("glmnet", "jsonlite", "pROC", "rms", "sva")
for (package in packages) suppressPackageStartupMessages(library(package, character.only = TRUE))
options(warn = 2) # a fit that did not converge is no reference

setwd(dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))))
source("common.R")

save_answers <- function(answers, topic) {
  json <- vapply(answers, toJSON, "", digits = I(11), auto_unbox = TRUE, na = "null", dataframe = "columns")
  lines <- paste0('"', names(answers), '":', json, collapse = ",\n")
  writeLines(c("{", lines, "}"), file.path("answers", paste0(topic, ".json")))
}

topics <- commandArgs(trailingOnly = TRUE)
if (!length(topics)) topics <- tools::file_path_sans_ext(dir("r"))
for (topic in topics) {
  save_answers(source(file.path("r", paste0(topic, ".R")), local = new.env())$value, topic)
}
versions <- lapply(setNames(nm = packages), packageDescription, fields = "Version")
save_answers(c(R = as.character(getRversion()), versions), "versions")
