"""Explain a failure: its likely cause, what it depends on, and the settings that would fit."""
