"""The Export and Delete tabs of a site."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect

from sites.access import site_key
from sites.admin.pages import SitePage
from transfer.jobs import restart_job
from transfer.models import DeletionJob, ExportJob
from transfer.tasks import enqueue


class JobPage(SitePage):
    model: type[ExportJob | DeletionJob]

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(job=self.model.objects.filter(site=self.site).first())

    def start_job(self) -> None:
        job, _ = self.model.objects.get_or_create(site=self.site)
        restart_job(job)
        enqueue(job)


class ExportPage(JobPage):
    template_name = "transfer/export.html"
    model = ExportJob

    def post(self, request: HttpRequest) -> Any:
        ready = ExportJob.objects.filter(site=self.site, state=ExportJob.State.DONE)
        if request.POST.get("act") == "start":
            self.start_job()
        elif job := ready.exclude(file="").first():
            name = f"{self.site.name}-{job.updated:%Y-%m-%d}.jsonl.gz"
            response = FileResponse(job.file.open("rb"), as_attachment=True, filename=name)
            response.block_size = 1 << 18
            return response
        return redirect(request.path)


class DeletePage(JobPage):
    template_name = "transfer/delete_site.html"
    model = DeletionJob

    def post(self, request: HttpRequest) -> HttpResponse:
        name = self.site.name
        if site_key(request.POST.get("name", "")) != name:
            messages.error(request, f"Nothing was deleted. Type {name} to confirm.")
            return redirect(request.path)
        self.start_job()
        messages.success(request, f"{name} is being deleted. A large site takes a few minutes.")
        return redirect("admin:index")
