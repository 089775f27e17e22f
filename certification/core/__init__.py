"""What every other package rests on: the families' interface, findings, results and workers."""
