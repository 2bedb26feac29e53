"""Making levels, with no window: the draft, what can be done to the things in it, and trying it out."""
