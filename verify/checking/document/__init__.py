"""From a document to a result for each of its links."""

from verify.checking.document.walking import check_document

__all__ = ["check_document"]
