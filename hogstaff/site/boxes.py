"""The marking form. Each box comes back with what it showed, so nobody undoes a change unseen."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from hogkit.terminal import harmless, listed
from hogstaff.formats.fields import (
    ADJUSTMENT,
    COMMENT,
    CORRECTNESS,
    DAYS_LATE,
    EXTENSION,
    NOTE,
    ORAL,
    STYLE,
    TA,
    NotAMark,
)
from hogstaff.formats.sheets import cell_text
from hogstaff.outputs import digest
from hogstaff.record import (
    ACCEPTED,
    RIGHT,
    SHARED,
    WAIVED,
    WRONG,
    Annotations,
    MarkedClass,
    Marks,
    Person,
)

LONGEST = 2000
_LABELS = {
    ORAL: "Oral",
    STYLE: "Style",
    NOTE: "Note on the final page",
    COMMENT: "Comment for staff only",
    EXTENSION: "Extension, in days",
    DAYS_LATE: "Days late",
    CORRECTNESS: "Correctness override",
    ADJUSTMENT: "Adjustment",
    TA: "TA",
}
_FOR_ANY_TA = (ORAL, STYLE, NOTE, COMMENT)


@dataclass
class FormBox:
    """One field for one or more people, or a ruling, which has CHOICES."""

    field: str
    label: str
    text: str
    standing: list[tuple[str, str, str]]  # Each value that stands, with who set it and when.
    people: Sequence[Person] = ()
    choices: tuple[str, ...] = ()
    is_open: bool = True  # To whoever is asking.
    typed: str | None = None  # What they changed it to.
    is_kept: bool = False  # They say that it holds, though it was in question.
    trouble: str = ""

    @property
    def name(self) -> str:
        return "-".join([self.field, *(str(person.number) for person in self.people)])

    @property
    def value(self) -> str:
        return self.text if self.typed is None else self.typed

    @property
    def whose(self) -> str:
        return listed(person.who.label for person in self.people)

    @property
    def seen(self) -> str:
        """What the form sends back: a digest of what the box showed, and one of all that stood."""
        stood = sorted({text for text, *_ in self.standing})
        return f"{digest(_tidy(harmless(self.text)))} {digest(repr(stood))}"

    def clash(self, seen: str) -> str:
        """Say what has been set since the page that sent back SEEN was made, if anything."""
        if seen == self.seen:
            return ""
        now = listed(f"{by} set “{text[:80]}”" for text, by, _ in self.standing) or "it was emptied"
        return f"Since you opened this page, {now}. To replace that, save again."


def _tidy(text: str) -> str:
    return "\n".join(text.strip().splitlines())


class MarkingForm:
    """All that can be set for PEOPLE, who are partners, as it is in the record at this moment."""

    def __init__(self, marked: MarkedClass, people: Sequence[Person], is_instructor: bool) -> None:
        self.marks, self.people = Marks(marked), people
        self.pair = people[0].pairs[0] if people[0].pairs else None
        self.file = self.pair.file.text_digest if self.pair else ""
        self._removed = self.pair.removed if self.pair else ()
        self.staff = Annotations(self.pair) if self.pair else None
        labels = {**_LABELS, STYLE: marked.assignment.style_name}
        self._labels = {field: text for field, text in labels.items() if field in self.marks.fields}
        boxes = [*self._mark_boxes(is_instructor), *self._ruling_boxes()]
        self.boxes = {box.name: box for box in boxes}
        self.troubles: list[str] = []

    def of(self, field: str) -> list[FormBox]:
        return [box for box in self.boxes.values() if box.field == field]

    def _mark_boxes(self, is_instructor: bool) -> Iterator[FormBox]:
        marks = self.marks
        for field, label in self._labels.items():
            # What a partner had before they were removed counts for those who have none.
            left = [one for one in self._removed if field in SHARED and marks.of(one.number, field)]
            texts = {person: marks.text(person.number, field) for person in (*self.people, *left)}
            is_shared = field in (*SHARED, TA) and len({*texts.values()} - {""}) < 2
            for people in [[*texts]] if is_shared else [[person] for person in texts]:
                found = (mark for person in people for mark in marks.of(person.number, field))
                standing = {mark.text: (mark.text, mark.setter, mark.when) for mark in found}
                text = next(filter(None, map(texts.get, people)), "")
                is_open = is_instructor or field in _FOR_ANY_TA
                yield FormBox(field, label, text, [*standing.values()], people, is_open=is_open)

    def _ruling_boxes(self) -> Iterator[FormBox]:
        if not (staff := self.staff):
            return
        kinds = {subject: (f.message, ACCEPTED, WAIVED) for subject, f in staff.findings.items()}
        kinds |= {subject: (check.label, RIGHT, WRONG) for subject, check in staff.checks.items()}
        for subject, (label, *choices) in kinds.items():
            one = staff.rulings.get(subject)
            standing = [(one.text, one.by, one.when)] if one else []
            yield FormBox(subject, label, staff.ruling(subject), standing, choices=tuple(choices))

    def read(self, form: Mapping[str, str]) -> None:
        """Note what FORM changes, and in `troubles` each reason not to save it."""
        is_same_file = form.get("file") == self.file
        if not is_same_file:
            self.troubles.append("Another file counts now. Look at it, and then save again.")
        for name in (key.removeprefix("seen-") for key in form if key.startswith("seen-")):
            typed, seen, box = _tidy(form.get(name, "")), form[f"seen-{name}"], self.boxes.get(name)
            is_kept = f"keep-{name}" in form
            is_changed = is_kept or not seen.startswith(digest(typed))
            if not is_changed or (box and box.choices and not is_same_file):
                continue
            if not (box and box.is_open):
                why = "Since you opened this page, that box has changed or gone"
                self.troubles.append(f"{self._called(name)}: “{typed}” can't be kept. {why}.")
            elif is_kept or typed != box.text or box.standing[1:]:  # Or another has set the same.
                box.typed, box.is_kept = typed, is_kept
                # Both, since the page that refuses this counts as having shown the clash.
                box.trouble = f"{self._flaw(box, typed)} {box.clash(seen)}".strip()
                self.troubles += [f"{self._called(name)}: {box.trouble}"] if box.trouble else []

    def _called(self, name: str) -> str:
        """Return the label of the box with this NAME, and whose it is, even if it has gone."""
        if (box := self.boxes.get(name)) and box.choices:
            return box.label
        (field, *numbers), everyone = name.split("-"), self.marks.marked.everyone
        whose = listed(one.who.label for n, one in everyone.items() if str(n) in numbers)
        return f"{self._labels[field]}, for {whose}" if whose and field in self._labels else "A box"

    def _flaw(self, box: FormBox, typed: str) -> str:
        if box.choices and typed not in box.choices:
            return f"Choose {listed(box.choices, 'or')}."
        if len(typed) > LONGEST:
            return f"That is over {LONGEST:,} characters."
        try:
            if typed and not box.choices and (read := self.marks.fields[box.field].read):
                read(typed)
        except NotAMark as error:
            return f"“{typed[:40]}” {error}."
        return ""

    def save(self, by: str) -> list[str]:
        """Write each change, and return what any ruling among them has come to."""
        changed = [box for box in self.boxes.values() if box.typed is not None]
        for box in changed:
            for person in box.people:
                text = "" if person in self._removed else box.value
                self.marks.enter(person, box.field, text, by, box.is_kept)
            if box.choices and self.staff:
                self.staff.add(box.field, 0, box.value, by)
        if not (self.pair and self.staff):
            return []
        before, after, news = self.staff, Annotations(self.pair), []
        for field, name, was, now in (
            (STYLE, self.pair.marked.assignment.style_name, before.style, after.style),
            (CORRECTNESS, "Correctness", before.correctness, after.correctness),
        ):
            if now is not None and now != was:
                is_typed = any(box.value for box in self.of(field))
                how = "stays as it was typed, and would otherwise be" if is_typed else "is now"
                news.append(f"{name} {how} {cell_text(now)}.")
        return news
