from live.admin.videos import VideoAdmin

__all__ = ["VideoAdmin"]
