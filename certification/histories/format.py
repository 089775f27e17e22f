from certification.round_cells import cells_of

__all__ = ["cells_of"]
