"""The models, one file each. A new one needs its file and a line here."""

from typing import TYPE_CHECKING

from radiomics_core.base.registry import Listed, Registry
from radiomics_core.models.settings import Penalising, RadScoring

if TYPE_CHECKING:
    from radiomics_core.models.model import Model

MODELS: "Registry[Model]" = Registry(
    __name__,
    {
        "logistic": Listed("Logistic regression", "logistic:Logistic"),
        "naive-bayes": Listed("Naive Bayes", "naive_bayes:NaiveBayes"),
        "svm-linear": Listed("Linear SVM", "linear_svm:LinearSvm"),
        "svm-rbf": Listed("RBF SVM", "rbf_svm:RbfSvm"),
        "random-forest": Listed("Random forest", "random_forest:RandomForest"),
        "ann": Listed("Neural network", "ann:NeuralNetwork"),
        "lasso": Listed("LASSO", "lasso:Lasso", Penalising),
        "recommended": Listed("Recommended", "recommended:Recommended"),
        "rad-score": Listed("Rad-score", "rad_score:RadScore", RadScoring),
    },
)
