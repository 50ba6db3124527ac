"""Runs a student's program with the grader's keyboard, clock and randomness.

Each import here delays every game, so the host keeps to modules that are built in or quick to load.
"""
