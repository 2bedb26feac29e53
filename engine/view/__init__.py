"""A Snapshot and a camera in, a picture out."""
