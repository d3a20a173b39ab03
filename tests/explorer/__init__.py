"""The tests of `symcount explore`. It is a package so that they can share one browser, and then close it."""
