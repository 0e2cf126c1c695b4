"""Compiling the vocabulary from LiPDverse's tables. Nothing here is needed to use it."""
