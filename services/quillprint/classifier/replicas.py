"""The classifier's client for the search service."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

from quillprint.client.connection import Response
from quillprint.client.search import SearchClient
from quillprint.errors import QuillprintError, Reason, no_answer_to_classifier, search_refuses_classifier
from quillprint.rpc.failures import translated
from quillprint.runtime.calls import current_call
from quillprint.store.records import Manifest


class SearchReplicas(SearchClient):
    """Its calls end with the classifier's own, and a failure to reach search is not put down to the caller."""

    _PASSING: ClassVar = SearchClient._PASSING | {Reason.STORE_UNAVAILABLE}
    _uid = ""

    def of(self, manifest: Manifest) -> Self:
        """Returns a client for one question to the corpus with this manifest."""
        other = self.using(manifest.name)
        other._uid = manifest.uid
        return other

    def _name_corpus(self, request: Any) -> None:
        request.corpus, request.corpus_uid, request.keep_removed = self.corpus, self._uid, True

    def _call(self, address: str, method: Callable[..., Response], request: Any) -> Response:
        stub: Any = method
        try:
            with translated(address):
                response: Response = current_call().awaited(stub.future(request, **self._options()))
                return response
        except QuillprintError as error:
            if error.reason is Reason.BAD_TOKEN:
                raise search_refuses_classifier(address) from None
            if error.reason in (Reason.SERVICE_UNAVAILABLE, Reason.SETTINGS_CONFLICT):
                raise no_answer_to_classifier("search", address) from None
            raise
