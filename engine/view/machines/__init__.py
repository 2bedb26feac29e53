"""Arms as meshes."""

from .machine import Machine

__all__ = ["Machine"]
