"""Hexflow as a program on this machine: starting it at login, and changing its version."""
