"""Fills one table from blocks of rows on all cores, and puts it into the order of `Records`."""

from dataclasses import replace
from itertools import accumulate

import numpy as np
import pyarrow as pa

from linkcore.core.arrays import Texts
from linkcore.core.cost import check_memory
from linkcore.core.errors import InputError
from linkcore.core.parallel import map_blocks
from linkcore.io import limits
from linkcore.io.columns.compound import towers_for
from linkcore.io.columns.schedule import Schedule
from linkcore.io.options import ReadOptions
from linkcore.io.problems import listed
from linkcore.io.rows import checks, plausibility
from linkcore.io.rows.convert import Conversion, Tally
from linkcore.io.values.ids import IdColumn, are_placeholders
from linkcore.records.build import from_sorted, without_unused
from linkcore.records.sorting import Columns, sort_in_place
from linkcore.records.table import Column, Records
from linkcore.records.trips import END, split_ends

_SORTING_BYTES_PER_ROW = 17


class Assembly:
    def __init__(self, name: str, schedule: Schedule, options: ReadOptions) -> None:
        self.name, self.schedule, self.options = name, schedule, options
        self.report = schedule.report
        self.jobs = [(t, chosen, block) for t, chosen in schedule.tables for block in t.blocks]
        self.starts = [0, *accumulate(block.most_rows for *_, block in self.jobs)]
        table, chosen = schedule.tables[0]
        self.kept = {f"kept {i}": column for i, column in enumerate(chosen.kept)}
        towers = towers_for(table, options.towers)
        self.ids = {key: IdColumn(table.is_text) for key in ("person", *self.kept)}
        point: dict[str, type] = {"time_us": np.int64}
        if "lat" in chosen.used or towers:
            point |= {"lat": np.float64, "lon": np.float64}
        if "place" in chosen.used:
            point["place"] = np.int32
            self.ids["place"] = IdColumn(table.is_text, towers.ids if towers else ())
        end = {END + key: kind for key, kind in point.items() if self.report.are_trips}
        kinds = {"person": np.int32, **point, **end, **dict.fromkeys(self.kept, np.int32)}
        row_bytes = sum(np.dtype(kind).itemsize for kind in kinds.values())
        check_memory(self.starts[-1] * (row_bytes + _SORTING_BYTES_PER_ROW), f"Reading {name}")
        self.columns: Columns = {key: np.zeros(self.starts[-1], kinds[key]) for key in kinds}

    def records(self) -> Records:
        """Without their report, which is then in `report`."""
        options, tally = self.options, self._fill()
        self.report = checks.conclude(self.name, self.schedule, tally, options)
        for key in ("lat", "lon", "end_lat", "end_lon") if tally.seen["no position"] else ():
            self.columns.pop(key, None)
        by_place = "lat" not in self.columns or (options.names_place and not options.towers)
        identifying = ("person", "place") if by_place else ("person",)
        texts = {key: self._renumber(key, key in identifying) for key in self.ids}
        self._sort(texts)
        columns = split_ends(self.columns) if self.report.are_trips else self.columns
        for key in texts.keys() - {"person"}:
            columns[key], texts[key] = without_unused(columns[key], texts[key])
        stated_zone = None if self.report.timezone else self.report.guessed.get("timezone")
        records = replace(
            from_sorted(columns, texts["person"], texts.get("place"), self.name),
            by_place=by_place,
            towers=options.towers,
            timezone=options.timezone or stated_zone,
            kept=tuple(Column(name, columns[key], texts[key]) for key, name in self.kept.items()),
            trip_end=columns.get("trip_end"),
            unit=self.schedule.unit,
        )
        plausibility.check(records, self.report, is_id_named=options.user_col is not None)
        self.report = self.report.noting(*plausibility.notices(records))
        if self.report.are_trips:
            ends = {reason: 2 * trips for reason, trips in self.report.dropped.items()}
            self.report = replace(self.report, rows_read=2 * self.report.rows_read, dropped=ends)
        return records

    def _fill(self) -> Tally:
        """Each block guesses the order of day and month. Those that were wrong are read again."""
        tallies = map_blocks(self._fill_block, range(len(self.jobs)), "Reading")
        seen = Tally.of(tallies).seen
        if self.options.day_first is None and checks.order_read(seen) is not None:
            day_first = checks.date_order(self.name, self.schedule, seen)
            self.options = replace(self.options, day_first=day_first)
            wrong = "read month first" if day_first else "read day first"
            again = [job for job, tally in enumerate(tallies) if tally.seen[wrong]]
            tallies = [tally for tally in tallies if not tally.seen[wrong]]
            tallies += map_blocks(self._fill_block, again, "Reading")
        return Tally.of(tallies)

    def _fill_block(self, job: int) -> Tally:
        (table, chosen, block), tally, at = self.jobs[job], Tally(), self.starts[job]
        self.columns["person"][at : self.starts[job + 1]] = -1
        for rows in block.load(list(dict.fromkeys([*chosen.used.values(), *chosen.kept]))):
            conversion = Conversion(table, rows, chosen, self.options, self.ids, tally)
            for key, values in conversion.columns().items():
                self.columns[key][at : at + len(values)] = values
            at += len(rows.lines)
            self._check_people()
        return tally

    def _check_people(self) -> None:
        people = len(self.ids["person"].distinct) - 1
        limits.check_count(self.name, people, limits.MAX_PEOPLE, "people or more")

    def _renumber(self, key: str, is_id: bool) -> Texts:
        """By the column's texts, sorted. Rows whose id is a placeholder are dropped."""
        self.ids[key].settle()
        self._check_people()
        texts, positions = self.ids[key].in_order(merge_spellings=is_id)
        pa.default_memory_pool().release_unused()
        if merged := len(self.ids[key].distinct) - len(texts):
            notice = f"Ids written in two ways, such as 41 and 41.0, count once: {merged:,}."
            self.report = self.report.noting(notice)
        is_void = are_placeholders(texts) & is_id
        for name in self.columns.keys() & {key, END + key}:
            self.columns[name] = np.append(positions, np.int32(-1))[self.columns[name]]
            if is_void.any():
                void = is_void[self.columns[name]] & (self.columns["person"] >= 0)
                self.columns["person"][void] = -1
                which = listed(texts[is_void].tolist())
                self.report = self.report.dropping("placeholder for an id", int(void.sum()), which)
        return texts

    def _sort(self, texts: dict[str, Texts]) -> None:
        """Drop repeated rows or, in a file with no id, give each row an id of its own."""
        repeats = sort_in_place(self.columns)
        if not (count := len(repeats)):
            raise InputError(f"{self.name} has only placeholders for ids. Choose another column.")
        if "user" not in self.report.used:
            self.columns["person"] = np.arange(count, dtype=np.int32)
            numbers = np.strings.zfill(self.columns["person"].astype(str), len(str(count)))
            texts["person"] = numbers.astype(object)
        elif repeats.any():
            for key in self.columns:
                self.columns[key] = self.columns[key][~repeats]
            self.report = self.report.dropping("duplicate", int(repeats.sum()))
