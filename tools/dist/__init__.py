"""Builds the release files; see docs/install.md."""
