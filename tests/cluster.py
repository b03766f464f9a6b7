import pytest
from django.core.management import call_command
from django.db import connection

from core.db.sql import execute

_EVENT_IDS = "pg_get_serial_sequence('events_storedevent', 'id')"


def rebuild_tables():
    """On Citus a new database would lack the workers, so the given one is emptied and used."""
    if not connection.settings_dict["NAME"].startswith("test"):
        pytest.exit("The tests empty the Citus database, so its name must start with 'test'.")
    tables, next_event = connection.introspection.table_names(), 1
    with connection.cursor() as cursor:
        if "events_storedevent" in tables:
            [(next_event,)] = execute(f"SELECT nextval({_EVENT_IDS})", [])
        if tables:
            cursor.execute(f"DROP TABLE {', '.join(tables)} CASCADE")
    call_command("migrate", verbosity=0)
    # A server that is already running would take events with lower ids for ones that it has read.
    execute(f"SELECT setval({_EVENT_IDS}, %s)", [next_event])
