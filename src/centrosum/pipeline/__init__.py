"""The only place that joins readers, encoders, selection and the decoder."""

from centrosum.pipeline.summarizer import Summarizer

__all__ = ["Summarizer"]
