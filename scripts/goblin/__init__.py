"""Hex's default body, modelled in code. Metres; she faces +Z, and +X is her left."""
