import pytest
from django.core.management import call_command
from django.db import connection


def rebuild_tables():
    """On Citus a new database would lack the workers, so the given one is emptied and used."""
    if not connection.settings_dict["NAME"].startswith("test"):
        pytest.exit("The tests empty the Citus database, so its name must start with 'test'.")
    if tables := connection.introspection.table_names():
        with connection.cursor() as cursor:
            cursor.execute(f"DROP TABLE {', '.join(tables)} CASCADE")
    call_command("migrate", verbosity=0)
