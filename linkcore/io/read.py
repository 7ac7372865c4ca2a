"""The one reader behind the dashboard, the command line and the API."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd

from linkcore.core.errors import InputError
from linkcore.core.parallel import report_progress
from linkcore.io.columns.schedule import make_schedule
from linkcore.io.files import Bundle, naming_failures
from linkcore.io.formats.columnar import read_frame
from linkcore.io.formats.detect import open_table
from linkcore.io.formats.raw import RawTable
from linkcore.io.options import ReadOptions
from linkcore.io.rows.assembly import Assembly
from linkcore.io.source import Source, name_of, path_of
from linkcore.records.table import Records

_DEFAULTS = ReadOptions()


def read_records(source: Source, options: ReadOptions = _DEFAULTS) -> Records:
    """Read a file, folder, upload or data frame, and account for every row in `.report`.

    The order of the rows makes no difference to the result. Raises `InputError`, or one of its
    kinds in `linkcore.io.problems`, rather than guess where a wrong guess would go unseen.
    """
    name, bundle = name_of(source), None
    with naming_failures(name), ThreadPoolExecutor(1) as pool:
        if isinstance(source, pd.DataFrame):
            tables = [read_frame(source, name)]
        else:
            tables, bundle = [], Bundle(source)
            for file in bundle.files:
                report_progress("Opening", len(tables) / len(bundle.files))
                tables.append(open_table(file, options))
        preview = max(tables, key=lambda table: table.most_rows, default=RawTable(name)).preview()
        try:
            schedule = make_schedule(name, tables, bundle.skipped if bundle else [], options)
            assembly = Assembly(name, schedule, options)
            digest = pool.submit(bundle.sha256) if bundle else None
            records = assembly.records()
        except InputError as error:
            error.preview = preview
            raise
        sha256 = digest.result() if digest else None
    report = replace(assembly.report, sha256=sha256, preview=preview)
    return replace(records, report=report, path=path_of(source))
