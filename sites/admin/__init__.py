from django.contrib import admin

from sites.admin.accounts import AccountAdmin
from sites.admin.sites import SiteAdmin
from sites.models import Account, Site

admin.site.register(Account, AccountAdmin)
admin.site.register(Site, SiteAdmin)
