"""The values that a family gives to shared code. `certification.core.family` asks for them."""
