from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class PostingConfig(AppConfig):
    name = "posting"

    def ready(self) -> None:
        autodiscover_modules("kind")
