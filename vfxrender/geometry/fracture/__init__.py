"""Breaks any mesh into solid shards, whether it is watertight or not."""
