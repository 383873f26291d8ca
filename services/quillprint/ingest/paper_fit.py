"""Fitting a space under the papers' profiles."""

from collections.abc import Sequence

import numpy as np

from quillprint.arrays import Ints
from quillprint.corpus.settings import Features, Profile
from quillprint.features import s3
from quillprint.ingest.feature_selection import select_columns
from quillprint.runtime.progress import Progress, each
from quillprint.space.spaces import Embedding, MeasuredSpace, measure
from quillprint.text.chunking import Chunks
from quillprint.text.tokens import Tokens


def fit_measured(
    texts: Sequence[tuple[Tokens, Chunks]], authors: Ints, profile: Profile, progress: Progress, notes: list[str]
) -> tuple[MeasuredSpace, list[Embedding]]:
    measures = each(lambda text: measure(*text, profile.features), texts, "Measuring", progress)
    columns: Ints = np.array(s3.PUBLISHED if profile.features is Features.S3 else range(measures[0].shape[1]))
    if profile.features is Features.S3_SELECTED:
        progress("Selecting features", 0, 1)
        columns, accuracies = select_columns(measures, authors, profile)
        judged = ", ".join(f"{size}: {accuracy:.1%}" for size, accuracy in accuracies.items())
        notes.append(
            f"Selected {len(columns)} features. "
            + (f"Documents attributed rightly in ten folds, by size: {judged}." if judged else _NOT_JUDGED)
        )
    space = MeasuredSpace.fit(np.concatenate(measures), columns, profile.features)
    return space, [space.embed_features(rows) for rows in measures]


_NOT_JUDGED = "No author has two documents, so other sizes could not be judged."
