"""Many rounds at optimal play, against the exact figures. See docs/maths.md."""
