"""What servers and clients share: wire conversion, failures, uploads."""
