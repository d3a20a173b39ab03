"""The web app of `symcount explore`. docs/explorer.md describes its page and its JSON interface."""
