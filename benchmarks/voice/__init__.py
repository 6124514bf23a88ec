"""How well she hears, and how soon she speaks and stops."""

from benchmarks.voice.barge_in import barge_in
from benchmarks.voice.hearing import hearing, onsets
from benchmarks.voice.latency import latency
from benchmarks.voice.overhead import overhead, pipecat

PARTS = (hearing, onsets, latency, barge_in, overhead, pipecat)
QUICK = (hearing, onsets, latency, overhead)
