"""Prints the table of speed ratios. Needs Rscript with glmnet and sva, and the real data in ../shared."""

from benchmarks import combat, comparison, lasso, search
from benchmarks.common import print_ratios

print_ratios(row for benchmark in (search, lasso, comparison, combat) for row in benchmark.measure())
