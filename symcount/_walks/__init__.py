"""Walks over the positions of a game, which serve any method or need none."""
