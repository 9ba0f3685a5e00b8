"""The base of everything that learns from data."""

from typing import Any, ClassVar, Self

import numpy as np


class Step:
    """As in scikit-learn, the constructor only stores, and `fit` sets attributes that end in an underscore.

    Those attributes are the whole fitted state. Each is a numeric array or a JSON value, so the same code
    predicts from a fresh fit and from a model file.
    """

    # How the step works, as a phrase for the methods paragraph of a report.
    description: ClassVar[str] = ""

    def state(self) -> dict[str, Any]:
        return {name: self._as_data(name, value) for name, value in vars(self).items() if name.endswith("_")}

    def restore(self, state: dict[str, Any]) -> Self:
        for name, value in state.items():
            if isinstance(value, dict) and value.keys() == {"dtype", "shape", "array"}:
                value = np.array(value["array"], value["dtype"]).reshape(value["shape"])
            setattr(self, name.removesuffix("_") + "_", value)
        return self

    def _as_data(self, name: str, value: Any) -> Any:
        if isinstance(value, np.ndarray) and value.dtype != object:
            return {"dtype": value.dtype.name, "shape": list(value.shape), "array": value.ravel().tolist()}
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, bool | int | float | str | list | dict | None):
            raise TypeError(f"{type(self).__name__}.{name} must be a numeric array or a JSON value.")
        return value
