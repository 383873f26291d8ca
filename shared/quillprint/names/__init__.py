"""What a corpus, an author or a document may be called, and which names only look different."""
