"""Numba kernels for the inner loops."""
