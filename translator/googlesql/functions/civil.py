"""Dates and times as microseconds and as civil time, their range, and time zones.

A civil time is DuckDB's TIMESTAMP. The rules compute on that, which is much faster than DuckDB's
functions on TIMESTAMPTZ, and apply a zone on the way in and out.
"""

import datetime as dt
import functools
import re
import sys
import zoneinfo
from collections.abc import Callable

from googlesql.coercion import coercible
from googlesql.errors import SqlError
from googlesql.functions.guards import checked, failure, present, shared
from googlesql.functions.registry import Call
from googlesql.types import DATE, DATETIME, STRING, TIME, TIMESTAMP, Type
from googlesql.values import Value, quote

SECOND = 10**6
DAY = 86400 * SECOND
MICROS = {
    "MICROSECOND": 1,
    "MILLISECOND": 1000,
    "SECOND": SECOND,
    "MINUTE": 60 * SECOND,
    "HOUR": 3600 * SECOND,
    "DAY": DAY,
    "WEEK": 7 * DAY,
}
MONTHS = {"MONTH": 1, "QUARTER": 3, "YEAR": 12}
EPOCH = dt.datetime(1970, 1, 1)
_OFFSET = r"(?:UTC)?([+-])(\d\d?)(?::?(\d\d?))?"
_MAX_OFFSET_MINUTES = 14 * 60
_FAMILIES = {
    "DATE": (DATE, DATETIME, TIMESTAMP),
    "DATETIME": (DATETIME, TIMESTAMP),
    "TIMESTAMP": (TIMESTAMP, DATETIME),
    "TIME": (TIME,),
}


def constant(moment: dt.date | dt.time) -> Value:
    """The DATE, TIME, DATETIME or, if `moment` is aware, TIMESTAMP."""
    if isinstance(moment, dt.datetime) and moment.tzinfo:
        moment = moment.astimezone(dt.UTC)
        return Value(f"CAST('{moment}' AS TIMESTAMPTZ)", TIMESTAMP, moment)
    type_ = {dt.date: DATE, dt.time: TIME, dt.datetime: DATETIME}[type(moment)]
    return Value(f"CAST('{moment}' AS {type_.duck})", type_, moment)


def constant_civil(value: Value) -> dt.datetime | None:
    """What `civil` gives, if the value is constant."""
    moment = value.constant
    if isinstance(moment, dt.datetime):
        return (moment.astimezone(dt.UTC) if moment.tzinfo else moment).replace(tzinfo=None)
    if isinstance(moment, dt.date):
        return dt.datetime.combine(moment, dt.time())
    return dt.datetime.combine(EPOCH, moment) if isinstance(moment, dt.time) else None


def constant_as(moment: dt.datetime, to: Type) -> Value:
    """A civil time in UTC, as a constant of the type `to`."""
    if to == TIMESTAMP:
        return constant(moment.replace(tzinfo=dt.UTC))
    return constant(moment.date() if to == DATE else moment.time() if to == TIME else moment)


def family_type(call: Call, family: str, *args: Value) -> Type:
    """The type that a function of `family` gives its arguments: DATE_ADD also takes a TIMESTAMP."""
    for type_ in _FAMILIES[family]:
        if all(coercible(arg, type_) for arg in args):
            return type_
    raise call.mismatch()


def civil(value: Value) -> str:
    """Any date or time as a civil time: a TIMESTAMP in UTC, and a TIME on the epoch's day."""
    if value.type == DATETIME:
        return value.sql
    if value.type == DATE:
        return f"CAST({value.sql} AS TIMESTAMP)"
    return f"make_timestamp(epoch_us({value.sql}))"


def from_civil(sql: str, to: Type) -> str:
    """The inverse of `civil`, which drops what `to` does not have."""
    if to == TIMESTAMP:
        return f"make_timestamptz(epoch_us({sql}))"
    return sql if to == DATETIME else f"CAST({sql} AS {to.duck})"


def within_years(sql: str) -> str:
    """The condition that a civil time is in the years 1 to 9999."""
    return f"{sql} BETWEEN TIMESTAMP '0001-01-01' AND TIMESTAMP '9999-12-31 23:59:59.999999'"


def in_range(safe: bool, sql: str, to: Type) -> str:
    """`from_civil`, with a failure outside the years 1 to 9999."""
    message = f"{to} value is out of range: the years are 1 to 9999"
    return shared(
        lambda x: checked(safe, from_civil(x, to), (f"NOT {within_years(x)}", message)), sql
    )


def date_from(year: str, month: str, day: str) -> str:
    """The DATE of three integers, or NULL if they name none. The year may be 0 or 10000."""
    return f"TRY_CAST(printf('%04d-%d-%d', {year}, {month}, {day}) AS DATE)"


# The package brings its own, wherever it is unpacked.
zoneinfo.reset_tzpath([f"{sys.prefix}/share/zoneinfo", *zoneinfo.TZPATH])


@functools.cache
def _zone_names() -> frozenset[str]:
    """The names of the tz database. DuckDB also knows abbreviations, which BigQuery refuses."""
    return frozenset(zoneinfo.available_timezones() - {"Factory", "localtime"})


def find_zone(name: str) -> dt.tzinfo | None:
    """The zone with this name or offset."""
    if name.upper() == "UTC":
        return dt.UTC
    if match := re.fullmatch(_OFFSET, name, re.ASCII):
        minutes = int(match[2]) * 60 + int(match[3] or 0)
        if minutes > _MAX_OFFSET_MINUTES or int(match[3] or 0) > 59:
            return None
        return dt.timezone(dt.timedelta(minutes=-minutes if match[1] == "-" else minutes))
    return zoneinfo.ZoneInfo(name) if name in _zone_names() else None


def to_local(safe: bool, utc: str, zone: Value | None) -> str:
    """The civil time in `zone` at a civil time in UTC. Without a zone, that is the same."""
    return _in_zone(safe, utc, zone, "+", _named_to_local)


def to_utc(safe: bool, local: str, zone: Value | None) -> str:
    """The inverse of `to_local`. A skipped or repeated time has the offset before the change."""
    return _in_zone(safe, local, zone, "-", _named_to_utc)


def _named_to_local(utc: str, name: str) -> str:
    return f"timezone({name}, {from_civil(utc, TIMESTAMP)})"


def _named_to_utc(local: str, name: str) -> str:
    # DuckDB reads a repeated time as the later one, so try the offset of the day before.
    eve = f"({local} - INTERVAL 1 DAY)"
    return shared(
        lambda early: (
            f"CASE WHEN {_named_to_local(early, name)} = {local} THEN {early} "
            f"ELSE make_timestamp(epoch_us(timezone({name}, {local}))) END"
        ),
        f"make_timestamp(epoch_us(timezone({name}, {eve})) + {DAY})",
        bind=True,
    )


def _in_zone(
    safe: bool, moment: str, zone: Value | None, sign: str, named: Callable[[str, str], str]
) -> str:
    if zone is None:
        return moment
    if zone.is_null:
        return "CAST(NULL AS TIMESTAMP)"
    if zone.constant is None:
        return shared(lambda x, z: _in_any_zone(safe, x, z, sign, named), moment, zone)
    found = find_zone(zone.constant)
    if found is None and not safe:
        raise SqlError(f"Invalid time zone: {zone.constant}")
    if found is None:
        return "CAST(NULL AS TIMESTAMP)"
    if isinstance(found, dt.timezone):
        seconds = int(found.utcoffset(None).total_seconds())
        return f"({moment} {sign} to_seconds({seconds}))" if seconds else moment
    return shared(lambda x: named(x, zone.sql), moment)


def _in_any_zone(
    safe: bool, moment: str, zone: str, sign: str, named: Callable[[str, str], str]
) -> str:
    direction, hours, minutes = (f"regexp_extract({zone}, '^{_OFFSET}$', {i})" for i in (1, 2, 3))
    minutes = f"CAST('0' || {minutes} AS INT)"
    size = f"(TRY_CAST({hours} AS INT) * 60 + {minutes})"
    names = quote(f" {' '.join(sorted(_zone_names()))} ")
    return (
        f"CASE WHEN upper({zone}) = 'UTC' THEN {moment} "
        f"WHEN {size} <= {_MAX_OFFSET_MINUTES} AND {minutes} < 60 "
        f"THEN {moment} {sign} to_minutes({size} * CAST({direction} || '1' AS INT)) "
        f"WHEN contains({names}, ' ' || replace({zone}, ' ', '?') || ' ') "
        f"THEN {named(moment, zone)} "
        f"WHEN {present(moment, zone)} THEN {failure(safe, 'Invalid time zone: ', zone)} END"
    )


def with_zone(body: Callable[[str, Value | None], str], moment: str, zone: Value | None) -> str:
    """`shared` for a civil time and an optional zone."""
    if zone is None or zone.is_null or zone.constant is not None:
        return shared(lambda x: body(x, zone), moment)
    return shared(lambda x, z: body(x, Value(z, STRING)), moment, zone)


def offset_minutes(utc: str, local: str) -> str:
    return f"((epoch_us({local}) - epoch_us({utc})) // {MICROS['MINUTE']})"
