from django.contrib import admin

from moderation.admin.log import LogAdmin
from moderation.admin.people import PersonAdmin
from moderation.admin.queue import QueueAdmin
from moderation.models import LogEntry, Person, Queue

admin.site.register(Queue, QueueAdmin)
admin.site.register(Person, PersonAdmin)
admin.site.register(LogEntry, LogAdmin)
