"""The command line. Commands import what they need when they run, so that the rest start fast."""
