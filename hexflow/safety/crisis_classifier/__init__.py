"""A second opinion on talk of suicide and self-harm, by meaning rather than by phrase."""

from hexflow.safety.crisis_classifier.gate import passages_in
from hexflow.safety.crisis_classifier.head import despair_in

__all__ = ["despair_in", "passages_in"]
