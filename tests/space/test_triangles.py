import numpy as np
import pytest

from quillprint.space.triangles import Whitening, add_products


@pytest.mark.parametrize("width", [1, 256, 700])
def test_tiles_give_what_whole_matrices_do(width):
    random = np.random.default_rng(0)
    rows, columns = random.normal(size=(900, width)).astype(np.float32), random.normal(size=(width, 300))
    total = np.eye(width, dtype=np.float32)
    add_products(total, rows, 0.01)
    whole = np.eye(width) + 0.01 * rows.T @ rows
    assert np.allclose(np.tril(total), np.tril(whole), atol=1e-4)
    whitening, factor = Whitening.of(total), np.linalg.cholesky(whole)
    assert np.allclose(whitening.whitened(columns), np.linalg.solve(factor, columns), atol=1e-4)
    assert np.allclose(whitening.directions(columns), np.linalg.solve(factor.T, columns), atol=1e-4)
