"""Starts as a program does that calls exit()."""
