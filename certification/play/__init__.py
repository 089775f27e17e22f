"""Rounds played through the engine: logs, drills, scenarios and simulation."""
