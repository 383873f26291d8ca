"""What one fit learns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from quillprint.arrays import Floats, Ints, unit
from quillprint.attribution.calibration import Calibration
from quillprint.similarity.author_means import Crowding
from quillprint.similarity.c2lsh import Hasher
from quillprint.space.spaces import Space


@dataclass(frozen=True)
class Model:
    space: Space
    hasher: Hasher
    author_ids: Ints
    author_documents: Ints
    """How many documents of each author the fit saw."""
    author_scales: Floats
    """What each author's scores are multiplied by."""
    crowding: Crowding
    shared_shingles: Ints
    """Ascending: the hashes of passages that stand in several authors' texts."""
    calibration: Calibration | None
    """None under the papers' profiles."""

    @cached_property
    def _places(self) -> dict[int, int]:
        return {author_id: place for place, author_id in enumerate(self.author_ids.tolist())}

    def place_of(self, author_id: int) -> int | None:
        """The author's row in the model's arrays. None for one who was enrolled: outside the fit's sample, or later."""
        return self._places.get(author_id)

    def prototypes(self, author_ids: Ints, means: Floats) -> Floats:
        """Returns a prototype for each of these authors, given their means."""
        places = np.array([self._places.get(author_id, -1) for author_id in author_ids.tolist()], np.int64)
        prototypes = unit(means) * self.author_scales[places, None]
        if (enrolled := places < 0).any():
            prototypes[enrolled] = self.crowding.prototypes(means[enrolled])
        return prototypes
