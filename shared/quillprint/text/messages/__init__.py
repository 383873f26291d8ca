"""Mail and chat: from an export to each message, its sender and its text."""
