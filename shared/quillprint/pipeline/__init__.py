"""The steps that join texts, spaces and the store. The services validate requests and call these."""
