"""Tries the broken copies of a kernel on its checks, and keeps their fates."""
