"""Acceptance probe: a small Django app, with its migrations and django.contrib.postgres."""
import io
import sys
import tempfile
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

from harness import DATABASE, HOST, PORT, USER, same

MODELS = """
from django.contrib.postgres import constraints, fields, indexes, search
from django.db import models

class Room(models.Model):
    name = fields.CITextField(unique=True)
    code = models.SlugField()
    address = models.GenericIPAddressField(null=True)
    traits = fields.HStoreField(default=dict)
    tags = fields.ArrayField(models.CharField(max_length=9), default=list)
    about = models.TextField(default="")
    words = search.SearchVectorField(null=True)
    extra = models.JSONField(default=dict)

    class Meta:
        indexes = [indexes.GinIndex(fields=["words"]), indexes.GinIndex(fields=["about"], name="t", opclasses=["gin_trgm_ops"])]

class Booking(models.Model):
    room = models.ForeignKey(Room, models.CASCADE)
    guests = models.ManyToManyField("auth.User")
    during = fields.DateTimeRangeField()
    price = models.DecimalField(max_digits=8, decimal_places=2)
    seat = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            constraints.ExclusionConstraint(name="no_overlap", expressions=[("room", "="), ("during", "&&")]),
            models.UniqueConstraint(name="one_seat", fields=["seat"], deferrable=models.Deferrable.DEFERRED),
        ]
"""

project = tempfile.TemporaryDirectory()
app = Path(project.name, "hotel")
(app / "migrations").mkdir(parents=True)
for name, text in {"__init__.py": "", "migrations/__init__.py": "", "models.py": MODELS}.items():
    (app / name).write_text(text)
sys.path.insert(0, project.name)
settings.configure(
    DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": DATABASE, "USER": USER, "HOST": HOST, "PORT": PORT}},
    INSTALLED_APPS=["django.contrib." + each for each in ("contenttypes", "auth", "sessions", "postgres")] + ["hotel"],
    USE_TZ=True, DEFAULT_AUTO_FIELD="django.db.models.BigAutoField", SECRET_KEY="test",
)
django.setup()

from django.contrib.auth.models import User
from django.contrib.postgres import aggregates, operations, search
from django.db import IntegrityError, connection, models, transaction
from django.db.models import functions

from hotel.models import Booking, Room


def manage(*arguments, **options):
    printed = io.StringIO()
    call_command(*arguments, stdout=printed, **options)
    return printed.getvalue()


def refused(work):
    try:
        with transaction.atomic():
            work()
    except IntegrityError:
        return True
    return False


with connection.schema_editor() as editor:
    for name in "citext", "hstore", "pg_trgm", "btree_gist":
        operations.CreateExtension(name).database_forwards("hotel", editor, None, None)
manage("makemigrations", "hotel")
manage("migrate")

noon, hour = datetime(2025, 1, 1, 12, tzinfo=timezone.utc), timedelta(hours=1)
attic, cellar = Room.objects.bulk_create([
    Room(name="Attic", code="a-1", address="10.0.0.1", traits={"view": "sea"}, tags=["top"], about="Sunny rooms", extra={"beds": [1, 2]}),
    Room(name="Cellar", code="c-1", about="A dark cellar"),
])
first = Booking.objects.create(room=attic, during=(noon, noon + hour), price="10.50", seat=1)
second = Booking.objects.create(room=attic, during=(noon + hour, noon + 2 * hour), price=20, seat=2)
first.guests.add(User.objects.create_user("ann"))

for lookup in [
    {"name": "ATTIC"}, {"code__startswith": "a"}, {"address": "10.0.0.1"}, {"traits__view": "sea"}, {"traits__has_key": "view"},
    {"tags__contains": ["top"]}, {"extra__beds__1": 2}, {"about__search": "room"}, {"about__trigram_similar": "suny room"},
    {"booking__during__contains": noon}, {"booking__guests__username__iexact": "ANN"}, {"about__iregex": "^sun"},
]:
    same((lookup, list(Room.objects.filter(**lookup))), (lookup, [attic]))

Room.objects.update(words=search.SearchVector("about", config="english", weight="A"))
query = search.SearchQuery("dark -sunny", config="english", search_type="websearch")
found = Room.objects.filter(words=query).annotate(
    rank=search.SearchRank(models.F("words"), query), shown=search.SearchHeadline("about", query, config="english"))
same([room.shown for room in found.order_by("-rank")], ["A <b>dark</b> cellar"])
same(Booking.objects.aggregate(total=models.Sum("price"), seats=aggregates.ArrayAgg("seat", ordering="-seat")),
     {"total": Decimal("30.50"), "seats": [2, 1]})
same(User.objects.annotate(day=functions.TruncDay("date_joined")).values("day").annotate(n=models.Count("*"))[0]["n"], 1)

same(refused(lambda: Booking.objects.create(room=attic, during=(noon, noon + 3 * hour), price=1)), True)
same(refused(lambda: Booking.objects.create(room_id=99, during=(noon, noon + hour), price=1)), True)
same(refused(lambda: Room.objects.create(name="attic")), True)
with transaction.atomic():
    for booking in Booking.objects.select_for_update(of=["self"]).select_related("room").iterator():
        booking.seat = 3 - booking.seat
        booking.save()
same(Booking.objects.get(seat=2), first)

described = manage("inspectdb", "hotel_booking")
same("ForeignKey('HotelRoom'" in described and "DateTimeRangeField" in described, True)
saved = Path(project.name, "saved.json")
saved.write_text(manage("dumpdata", "hotel", "auth.user"))
manage("flush", interactive=False)
manage("loaddata", str(saved))
same(manage("dumpdata", "hotel", "auth.user"), saved.read_text())
same(Room.objects.create(name="Loft").pk, cellar.pk + 1)
attic.delete()
same(Booking.objects.count(), 0)
manage("migrate", "hotel", "zero")
manage("migrate", "auth", "zero")
