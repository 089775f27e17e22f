from certification.audit.history.meter import check_the_meter

__all__ = ["check_the_meter"]
