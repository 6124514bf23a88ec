"""A second opinion on talk of suicide and self-harm, by meaning rather than by phrase."""

from hexflow.senses.despair.gate import passages_in
from hexflow.senses.despair.head import despair_in

__all__ = ["despair_in", "passages_in"]
