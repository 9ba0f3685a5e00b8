"""Predicted risks."""

from radiomics_core.analyses import predict
from radiomics_core.analyses.predict import PredictResult
from radiomics_core.catalogue.analysis import Code
from radiomics_core.views.predict import view

CODE = Code(PredictResult, predict.run, view)
