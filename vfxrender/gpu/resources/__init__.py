"""Holds what lasts for a whole scene: renderables, materials, tessellation plans, shader variants and IBL."""
