"""Carrying out a plan: join, filter, decode, and count the rows that are left out. It guesses nothing."""
