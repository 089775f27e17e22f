"""An operator's totals, held period by period against the return that is due."""
