"""The classifiers, one file each. A new one needs its file and a line here."""

from typing import TYPE_CHECKING

from radiomics_core.base.registry import Registry

if TYPE_CHECKING:
    from radiomics_core.models.model import Model

MODELS: "Registry[Model]" = Registry(
    __name__,
    {
        "logistic": ("Logistic regression", "logistic:Logistic"),
        "naive-bayes": ("Naive Bayes", "naive_bayes:NaiveBayes"),
        "svm-linear": ("Linear SVM", "linear_svm:LinearSvm"),
        "svm-rbf": ("RBF SVM", "rbf_svm:RbfSvm"),
        "random-forest": ("Random forest", "random_forest:RandomForest"),
        "ann": ("Neural network", "ann:NeuralNetwork"),
        "lasso": ("LASSO", "lasso:Lasso"),
        "recommended": ("Recommended", "recommended:Recommended"),
    },
)
