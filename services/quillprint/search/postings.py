"""Many authors' profiles, turned so that each sequence lists the authors who have it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from quillprint.space.sequences import SequenceProfile, SparseVector

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_COST_OF_A_POSTING = 2
"""Against that of one sequence of a profile."""


@dataclass(frozen=True)
class Postings:
    """A short text has few of an author's sequences, so its products are found far sooner from its own side. They are
    summed in the order of the ranks, as a profile's is, and so are the same to the last bit."""

    places: Mapping[Hashable, int]
    table: "csr_array[Any]"
    """(COLUMNS, profiles)"""

    @classmethod
    def of(cls, profiles: Mapping[Any, SequenceProfile]) -> "Postings":
        from scipy.sparse import vstack

        rows: Any = vstack([profile.row for profile in profiles.values()], format="csr")
        return cls({key: place for place, key in enumerate(profiles)}, rows.T.tocsr())

    def products(self, query: SparseVector, keys: Sequence[Hashable]) -> dict[Hashable, float]:
        """Returns the query's product with each of these profiles that is here, or nothing if it is quicker to go
        through so few one by one."""
        places = {key: self.places[key] for key in keys if key in self.places}
        postings = int((self.table.indptr.take(query.columns + 1) - self.table.indptr.take(query.columns)).sum())
        if _COST_OF_A_POSTING * postings >= self.table.nnz * len(places) / len(self.places):
            return {}
        products = np.asarray(self.table[query.columns].T @ query.values).tolist()
        return {key: products[place] for key, place in places.items()}
