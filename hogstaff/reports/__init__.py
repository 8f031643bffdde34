"""What people read. Each file is a view of the record, and all that exist are renewed together."""

from __future__ import annotations

import functools
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from hogkit.engine import report
from hogkit.style import not_judged
from hogkit.terminal import wrap
from hogstaff import StaffError, pages, pool
from hogstaff.formats.fields import sheet_fields
from hogstaff.formats.sheets import csv_bytes
from hogstaff.notices import BAD_MARK, MISSING, REVIEW, Notice, in_order
from hogstaff.outputs import Outputs, digest, insist_unpublished, same_file
from hogstaff.record import (
    FOLDER,
    SCORES,
    WORKBOOK,
    Input,
    MarkedClass,
    Record,
    Total,
    Totals,
    input_paths,
    sheet_paths,
    synced_class,
)
from hogstaff.reports.feedback import (
    FEEDBACK,
    feedback_page,
    marked_code,
    page_facts,
    page_name,
    remarks,
    verdicts,
)
from hogstaff.reports.final import FINAL, MAIL_MERGE, FeedbackZip, write_final
from hogstaff.reports.final_page import MarkedWork
from hogstaff.reports.overview import CLASS_PAGE, Overview
from hogstaff.reports.progress import Progress
from hogstaff.reports.summary import own_summary
from hogstaff.reports.tables import GRADES, TOTALS, edits_to_grades, grades_csv, totals_csv
from hogstaff.reports.upload import Upload, UploadOrder, upload_orders

# fmt: off
__all__ = [
    "CLASS_PAGE", "FEEDBACK", "FINAL", "GRADES", "GUIDE", "MAIL_MERGE", "TOTALS", "TO_CHECK",
    "MarkedWork", "Overview", "Progress", "Reports", "UploadOrder",
    "feedback_page", "link_pages", "marked_code", "own_summary", "page_name", "publish", "remarks",
    "tell_outputs", "upload_orders", "verdicts",
]
# fmt: on

TO_CHECK = "to-check.csv"
GUIDE = "scores-guide.txt"


@dataclass
class Reports:
    marked: MarkedClass
    overview: Overview
    totals: list[Total] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    uploads: list[Upload] = field(default_factory=list)
    final: FeedbackZip | None = None


def publish(record: Record, also: Collection[str] = ()) -> Reports:
    """Read the score sheets, and leave no report stale.

    ALSO can ask for "totals" and "final", which are kept up from then on; for a whole "sheet";
    and for "grades" to be restored if it has been edited.
    """
    with record.outputs() as outputs:
        marked = synced_class(record, whole="sheet" in also)
        reports = Reports(marked, Overview(marked))
        wanted = {*record.get("reports", []), *{"totals", "final"}.intersection(also)}
        record.set("reports", sorted(wanted))
        edits = _write_grades(reports, outputs, restore="grades" in also)
        _follow_exports(record)  # First, since a Moodle worksheet can say who is late.
        totals = Totals(marked, edits)
        reports.totals = totals.rows
        reports.notices = [n for n in totals.notices if wanted or n.kind != MISSING]
        if "totals" in wanted:
            _write_totals(reports, outputs)
        if "final" in wanted:
            reports.final = write_final(marked, reports.totals, outputs, _design())
            reports.notices += reports.final.notices
        reports.notices = in_order(reports.notices)
        listed = ((*n[:2], n.text_for(record.directory)) for n in reports.notices)
        outputs.write(TO_CHECK, csv_bytes([("kind", "where", "what"), *listed]))
        if (record.directory / SCORES).exists():
            outputs.write(GUIDE, _guide(marked))
    return reports


def link_pages(record: Record) -> None:
    """Have each of the staff's pages link to the others, now that there may be one more."""
    with record.outputs() as outputs:
        for name in pages.STAFF_PAGES:
            if (path := record.directory / name).exists() and not outputs.is_edited(name):
                page = path.read_bytes().decode()
                outputs.write(name, pages.with_links(page, name, record.directory))


def tell_outputs(marked: MarkedClass, order: UploadOrder | None, out: Path | None) -> None:
    """From now on, keep up the upload that ORDER asks for, at OUT; or else a copy of the totals."""
    record, suffix = marked.record, ".csv"
    place = name = Input.at(record, out).relative if out else ""
    orders = upload_orders(record)
    if order:
        upload = Upload(marked, order._replace(out=place or order.out))
        place, name, suffix = upload.order.out, upload.name, upload.suffix
        orders = [*(one for one in orders if one.out != place), upload.order]
    elif place:
        orders = [one for one in orders if one.out != place]
    if name.lower().endswith(".xlsx") != (suffix == ".xlsx"):
        raise StaffError(f"{out or name} would be a {suffix} file. Give --out a name that ends so.")
    own = [name] if order or name not in ("", TOTALS) else []
    _refuse_to_overwrite(record, [TO_CHECK, TOTALS, *own], orders)
    if out:
        insist_unpublished(out)
        out.parent.mkdir(parents=True, exist_ok=True)
    copies = [copy for copy in record.get("totals copies", []) if copy != name]
    record.set("totals copies", copies if order else copies + own)
    record.set("uploads", orders)


def _refuse_to_overwrite(record: Record, names: list[str], orders: list[UploadOrder]) -> None:
    needed = [*input_paths(record), *sheet_paths(record).values()]
    needed += [order.export.path(record) for order in orders]
    needed += [record.directory / own for own in (SCORES, WORKBOOK, GRADES)]
    for path in (record.directory / name for name in names):
        if path.exists() and not path.is_file():
            raise StaffError(f"{path} is not a file. Give --out the name of a file.")
        in_record = (record.directory / FOLDER).resolve() in path.resolve().parents
        if in_record or any(same_file(path, other) for other in needed):
            raise StaffError(
                f"{path} would be overwritten, and it is needed. Rename it, or give another --out."
            )
        needed.append(path)


def _write_grades(reports: Reports, outputs: Outputs, restore: bool) -> list[Notice]:
    """Write what the grader gave, and return the doubts that an edit to it raises."""
    marked, content = reports.marked, grades_csv(reports.marked)
    path, edits = outputs.directory / GRADES, []
    # An edited one stays, with its edits listed, until it would be stale.
    if outputs.is_edited(GRADES) and outputs.is_ours(GRADES, content) and not restore:
        if path not in sheet_paths(marked.record).values():
            edits = list(edits_to_grades(path, marked))
    else:
        outputs.write(GRADES, content)
    outputs.write(CLASS_PAGE, pages.with_links(reports.overview.page(), CLASS_PAGE, path.parent))
    # Only after marking are there likely to be many that have changed.
    with pool.progress_bar("Writing pages", len(marked.pairs) if restore else 0) as advance:
        for pair in marked.pairs:
            facts = _design(), page_facts(pair)
            outputs.renew(page_name(pair), facts, partial(feedback_page, pair))
            advance(1)
    outputs.remove_stale(f"{FEEDBACK}/*.html")
    return edits


def _follow_exports(record: Record) -> None:
    orders = upload_orders(record)
    for position, order in enumerate(orders):
        with suppress(StaffError):  # Making the upload says what is wrong.
            orders[position] = order.renewed(record)
        if orders[position] != order:
            record.news.append(
                f"{order.export.path(record)} has changed, and the upload follows it."
            )
    record.set("uploads", orders)


def _write_totals(reports: Reports, outputs: Outputs) -> None:
    marked, record = reports.marked, reports.marked.record
    content = totals_csv(marked.rubric, reports.totals)
    for name in [TOTALS, *record.get("totals copies", [])]:
        if (record.directory / name).parent.is_dir():
            outputs.write(name, content)
    orders = upload_orders(record)
    for order in orders:
        try:
            upload = Upload(marked, order)
        except StaffError as error:
            text = f"There is no upload from it now. {error}"
            reports.notices.append(Notice(BAD_MARK, str(order.export.path(record)), text))
            outputs.remove(order.out)
            continue
        if (record.directory / upload.name).parent.is_dir():
            outputs.write(upload.name, upload.fill(reports.totals))
        reports.uploads.append(upload)
        reports.notices += upload.notices
    for who, notice in reports.uploads[-1].no_row.items() if reports.uploads else ():
        reports.notices += [notice] if all(who in one.no_row for one in reports.uploads) else []
    if orders:
        outputs.remove_stale("upload.*")
    for path in record.directory.glob("upload.[cx][sl][vs]*") if not orders else ():
        text = (
            "It is not kept up to date, since its export is not known. Give --export and --column."
        )
        reports.notices.append(Notice(REVIEW, str(path), text))


def _guide(marked: MarkedClass) -> str:
    """Return what a TA needs to know, since a CSV file has no room for it."""
    lines = wrap(
        f"What to type in {SCORES}. An override, days_late or an extension counts for both "
        "partners, unless the other's own cell differs. Everything else counts for its own row."
    )
    lines.append("")
    for column in sheet_fields(marked.rubric).values():
        lines += wrap(column.guide, column.heading.ljust(22)) if column.guide else []
    style = not_judged(marked.game) if marked.assignment.proposes_style else ""
    for remark in filter(None, (style, marked.course.late_policy)):
        lines += ["", *wrap(remark)]
    return "\n".join(lines) + "\n"


@functools.cache
def _design() -> str:
    """Return a digest of all that lays a page out, so that an upgrade renews the pages."""
    folders = (Path(__file__).parent, Path(pages.__file__).parent)
    files = [*(file for folder in folders for file in folder.rglob("*.*")), Path(report.__file__)]
    return digest(b"".join(file.read_bytes() for file in sorted(files) if file.suffix != ".pyc"))
