"""Step through the algorithms behind machine learning, forwards and back."""

__version__ = "0.1.0"
