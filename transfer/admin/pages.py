"""The Export and Delete tabs of a site."""

from tempfile import TemporaryFile
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest
from django.shortcuts import redirect
from django.utils import timezone

from core.refusals import Refusal
from sites.access import site_key
from sites.admin.pages import SitePage
from transfer.erasing import delete_site
from transfer.exporting import export_site


class ExportPage(SitePage):
    template_name = "transfer/export.html"

    def post(self, request: HttpRequest) -> Any:
        # Written first and sent after, so that a slow download holds no database snapshot.
        file = TemporaryFile()  # noqa: SIM115 (the response closes it)
        export_site(self.site, file, compress=True)
        file.seek(0)
        name = f"{self.site.name}-{timezone.now():%Y-%m-%d}.jsonl.gz"
        response = FileResponse(file, as_attachment=True, filename=name)
        response.block_size = 1 << 18
        return response


class DeletePage(SitePage):
    template_name = "transfer/delete_site.html"

    def post(self, request: HttpRequest) -> Any:
        name = self.site.name
        if site_key(request.POST.get("name", "")) != name:
            messages.error(request, f"Nothing was deleted. Type {name} to confirm.")
            return redirect(request.path)
        try:
            delete_site(self.site)
        except Refusal as refusal:
            messages.error(request, refusal.detail)
            return redirect(request.path)
        messages.success(request, f"{name} is deleted, with all that it owned.")
        return redirect("admin:index")
