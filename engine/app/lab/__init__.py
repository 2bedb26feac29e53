"""The Lab: any arm with no clock, and instruments that show its mathematics."""

from .screen import LabScreen

__all__ = ["LabScreen"]
