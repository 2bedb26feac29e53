"""Kernels for any chain of twists: poses, Jacobians and inverse kinematics."""
