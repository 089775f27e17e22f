"""All that certifying a game of each family takes. `certification.core.family` is the interface."""
