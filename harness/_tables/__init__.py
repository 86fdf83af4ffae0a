"""Reads users' CSV, Parquet and npz files."""
