event <- development$event
by_outcome <- function(values, work) unname(lapply(split(values, -event), work))

# ICC(2,1), from the mean squares of a two-way analysis of variance.
second <- read.csv("inputs/synthetic_second_reading.csv")
icc <- function(feature) {
  both <- na.omit(merge(development[c("id", feature)], second[c("id", feature)], by = "id"))
  long <- data.frame(value = c(both[[2]], both[[3]]), patient = both$id, reader = gl(2, nrow(both)))
  squares <- anova(lm(value ~ patient + reader, long))[["Mean Sq"]]
  variances <- c((squares[1] - squares[3]) / 2, (squares[2] - squares[3]) / nrow(both), squares[3])
  variances[1] / sum(variances)
}

list(
  p_values = lapply(development[c(clinical, "mutation", "volume", "scanner")], group_p_value, event),
  volume_quartiles = by_outcome(development$volume, function(values) unname(quantile(values)[2:4])),
  stage_counts = lapply(split(event, or_unknown(development$stage)), function(own) c(sum(own), sum(1 - own))),
  icc = each(names(second)[-1], icc)
)
