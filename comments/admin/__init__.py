from comments.admin.pages import PageAdmin

__all__ = ["PageAdmin"]
