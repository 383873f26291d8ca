"""Generated from protos/quillprint/v1 by `make protos`. Do not edit."""
