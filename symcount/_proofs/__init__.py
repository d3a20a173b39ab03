"""Proofs: their file, and how their strategies are played. docs/proofs.md describes the format."""
