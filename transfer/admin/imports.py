"""Uploading an export, and following its import."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from unfold.decorators import display

from sites.access import OWNERS
from sites.admin.base import SiteScopedAdmin
from transfer.admin.forms import RestartForm, UploadForm
from transfer.admin.pages import DeletePage, ExportPage
from transfer.jobs import restart_job
from transfer.models import ImportJob
from transfer.tasks import enqueue


@admin.register(ImportJob)
class ImportJobAdmin(SiteScopedAdmin):
    roles = OWNERS
    form = UploadForm
    list_display = ("file_name", "site", "status", "created")
    list_select_related = ("site",)

    def get_urls(self) -> list[URLPattern]:
        pages = {"export": ExportPage, "delete_site": DeletePage}
        own = [
            path(
                f"sites/<str:name>/{name.replace('_', '-')}/",
                self.admin_site.admin_view(page.as_view()),
                name=f"transfer_{name}",
            )
            for name, page in pages.items()
        ]
        return [*own, *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ImportJob]:
        return super().get_queryset(request).defer("result")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.can_enter(request)

    @display(  # type: ignore[untyped-decorator]
        description="status",
        label={"Imported": "success", "Dry run": "info", "Failed": "danger"},
    )
    def status(self, job: ImportJob) -> str:
        if job.state == job.State.DONE:
            return "Dry run" if job.dry_run else "Imported"
        return job.get_state_display()

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        context |= {"show_save_and_add_another": False, "show_save_and_continue": False}
        return super().render_change_form(request, context, *args, **kwargs)

    def response_add(self, request: HttpRequest, job: ImportJob, *_: Any) -> HttpResponse:
        transaction.on_commit(partial(enqueue, job))
        return redirect("admin:transfer_importjob_change", job.id)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        """Progress, then the report, from which a dry or failed run can be started again."""
        if (job := self.get_object(request, object_id)) is None:
            raise Http404
        form = RestartForm(request.POST or None, initial={"prefixes": job.prefixes})
        if job.file and form.is_valid():
            restart_job(job, **form.cleaned_data, stage="", percent=0, result="")
            enqueue(job)
            return redirect(request.path)
        context = {"title": str(job), "opts": self.opts, "original": job, "job": job, "form": form}
        return render(request, "transfer/job.html", self.admin_site.each_context(request) | context)
