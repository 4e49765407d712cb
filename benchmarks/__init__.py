"""Measurements for docs/performance.md. None of this is part of the tests."""
