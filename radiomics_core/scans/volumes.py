"""Voxels with a place in the patient, and the grid on which features are measured."""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from scipy import ndimage

from radiomics_core.base.arrays import Floats

# A cubic spline's reach falls by 0.27 a voxel, so further voxels change no 32-bit value.
_SPLINE_REACH = 16


@dataclass(frozen=True)
class VoxelGrid:
    """`affine` takes a voxel's index to millimetres. Both are in MIRP's order: z, y, x."""

    shape: tuple[int, ...]
    affine: Floats

    @classmethod
    def of(cls, shape: tuple[int, ...], origin: Floats, orientation: Floats, spacing: Floats) -> Self:
        affine = np.eye(4)
        affine[:3, :3], affine[:3, 3] = orientation * spacing, origin
        return cls(tuple(map(int, shape)), affine)

    @property
    def spacing(self) -> Floats:
        return np.linalg.norm(self.affine[:3, :3], axis=0).round(12)

    @property
    def corners(self) -> Floats:
        return self.to_world(np.array(list(product(*((0, size - 1) for size in self.shape)))))

    def to_world(self, indices: np.ndarray) -> Floats:
        return indices @ self.affine[:3, :3].T + self.affine[:3, 3]

    def to_indices(self, points: Floats) -> Floats:
        return (points - self.affine[:3, 3]) @ np.linalg.inv(self.affine[:3, :3]).T

    def holds(self, points: Floats) -> np.ndarray:
        indices = self.to_indices(points)
        return ((indices > -0.51) & (indices < np.array(self.shape) - 0.49)).all(axis=-1)

    def part(self, start: np.ndarray, shape: np.ndarray, step: Floats | float = 1.0) -> Self:
        return self.of(tuple(shape), self.to_world(start), self.affine[:3, :3], np.asarray(step))

    def isotropic(self, size: float) -> Self:
        """IBSI's interpolation grid: it covers this one and shares its centre."""
        shape = np.ceil(np.array(self.shape) * (self.spacing / size))
        step = size / self.spacing
        return self.part((np.array(self.shape) - 1) / 2 - (shape - 1) / 2 * step, shape, step)

    def box(self, points: Floats, margin: Floats | float) -> tuple[np.ndarray, np.ndarray]:
        """Start and shape of the part that holds `points` and `margin` voxels around them."""
        indices, last = self.to_indices(points), np.array(self.shape) - 1
        start = np.clip(np.floor(indices.min(axis=0) - margin), 0, last).astype(int)
        end = np.clip(np.ceil(indices.max(axis=0) + margin), 0, last).astype(int)
        return start, end - start + 1


@dataclass(frozen=True)
class Volume:
    voxels: np.ndarray
    grid: VoxelGrid

    def on(self, grid: VoxelGrid, order: int = 1) -> np.ndarray:
        """The values at another grid's voxels. Beyond the edge, the edge continues."""
        start, shape = self.grid.box(grid.corners, _SPLINE_REACH if order > 1 else 1)
        near = self.voxels[tuple(map(slice, start, start + shape))]
        matrix = np.linalg.inv(self.grid.part(start, shape).affine) @ grid.affine
        return ndimage.affine_transform(
            near, matrix, output_shape=grid.shape, output=np.float32, order=order, mode="nearest"
        )


class Mask(Volume):
    @classmethod
    def around(cls, inside: np.ndarray, grid: VoxelGrid) -> Self:
        """Only the box around the contour is kept, with a border of one empty voxel."""
        box = ndimage.find_objects(inside.view(np.uint8))[0]
        voxels = np.pad(inside[box], 1).view(np.uint8)
        return cls(voxels, grid.part(np.array([axis.start - 1 for axis in box]), np.array(voxels.shape)))

    def points(self) -> Floats:
        return self.grid.to_world(np.argwhere(self.voxels))

    def covers(self, grid: VoxelGrid) -> np.ndarray:
        """The voxels of `grid` that are at least half inside."""
        return self.on(grid).round(6) >= 0.5
