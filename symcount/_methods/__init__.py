"""The ways to count, one folder each. A method never imports another."""
