"""A spec beside its rule sheet, and beside its earlier versions."""
