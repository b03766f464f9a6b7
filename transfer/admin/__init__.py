from transfer.admin.imports import ImportJobAdmin

__all__ = ["ImportJobAdmin"]
