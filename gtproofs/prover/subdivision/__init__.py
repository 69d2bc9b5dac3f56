"""Bounds on boxes, in interval and ball arithmetic."""
