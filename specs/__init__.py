"""What the rules are: game specs, their schemas and their typed loader. See docs/specs.md.

Internal: use `certification.api`.
"""
