"""How a round plays: pure engines that follow a spec. See docs/architecture.md.

Internal: use `certification.api`.
"""
