"""What a student is told about their hand-ins, in the same words on a page and in a terminal."""

from __future__ import annotations

import math
from datetime import datetime, timedelta
from decimal import Decimal

from hogkit.engine.report import show_points, show_total
from hogkit.terminal import count
from hogstaff.formats.fields import DAYS_LATE
from hogstaff.record import FAULT, Delivery, MarkedClass, Person, typed_days


class PairWork:
    """All that PERSON and their partners have handed in on the site."""

    def __init__(self, marked: MarkedClass, person: Person) -> None:
        self.marked, self.person, self.people = marked, person, marked.with_partners(person)
        self.pair = pair = person.pairs[0] if person.pairs else None
        self.history = marked.deliveries(pair) if pair else []
        self.counted = self.find(pair.counted.number) if pair else None
        everyone = [*self.people, *(pair.removed if pair else ())]
        self.extension, *self._longer = marked.extensions_of(one.number for one in everyone)

    def find(self, number: int) -> Delivery | None:
        return next((one for one in self.history if one.handin.number == number), None)

    def days_late(self, now: datetime) -> int:
        course = self.marked.course
        return course.days_late(now, self.extension) if course.due else 0

    @property
    def deadline(self) -> str:
        course = self.marked.course
        if self._longer:
            return (
                f"Due {course.due_text}. Your extension and your partner's differ, so this page "
                "goes by the shorter. The course staff will settle what counts."
            )
        if not (course.due and self.extension):
            usual = course.due_text or course.deadline
            return usual and f"Due {usual}."
        own = course.clock(course.due + timedelta(days=float(self.extension)))
        return f"With your extension, it is due {own}, in place of {course.due_text}."

    def days_charged(self, one: Delivery) -> int:
        """Staff may have typed the days for the file that counts, in place of the clock's."""
        if self.pair and one is self.counted:
            typed = typed_days(self.marked.record, DAYS_LATE, self.pair.file.text_digest)
            for person in (self.person, *self.people):
                if person.number in typed:
                    return max(0, math.ceil(typed[person.number] - self.extension))
        return one.days_late

    def price(self, days: int) -> str:
        cost = self.marked.late_cost(days)
        return f"{show_points(float(cost))} point{'' if cost == 1 else 's'}"

    def cost(self, days: int) -> str:
        return f"{count(days, 'day')} late, which costs {self.price(days)}"

    def warning(self, now: datetime) -> str:
        """Return what to know before handing in, if it would be late or end a regrade."""
        days, kept = self.days_late(now), self.counted
        text = f"The deadline has passed: a hand-in now is {self.cost(days)}." if days else ""
        stays = kept and kept.days_late < days and kept.is_usable
        if self.pair and self.pair.regrade:
            fate = "will still count" if stays else "stops counting if you hand in another"
            text += f" Your regraded file {fate}."
        elif kept and stays:
            text += f" Receipt {kept.handin.number} will still count, unless you choose otherwise."
        return text.strip()

    def receipt(self, one: Delivery) -> str:
        course, sender = self.marked.course, self.marked.sender_of(one.handin)
        if not one.time:
            return f"The course staff put this file in, for {sender}."
        time = f"{course.clock(one.time)}:{one.time:%S} {course.local(one.time):%Z}"
        text = f"{one.file.name} from {sender} was stored on {time}."
        if course.due:
            days = self.days_charged(one)
            text += f" That counts as {self.cost(days) if days else 'on time'}."
        return f"{text} Its SHA-256 starts {one.file.digest[:12]}."

    def worth(self, one: Delivery) -> Decimal | None:
        """Return the grader's mark less what lateness costs, for comparing hand-ins."""
        if not one.result:
            return None
        points = Decimal(str(one.result.points)) - self.marked.late_cost(self.days_charged(one))
        return max(points, Decimal(0))

    def mark(self, one: Delivery) -> str:
        if not one.result:
            return "no mark yet"
        worth, text = self.worth(one), show_total(one.result)
        has_cost = self.days_charged(one) and self.marked.course.late_penalty
        return f"{text}, or {show_points(float(worth or 0))} after lateness" if has_cost else text

    def is_better(self, one: Delivery) -> bool:
        """Whether ONE would earn more than that which counts."""
        worth, kept = self.worth(one), self.counted
        if worth is None or not (kept and kept.result):
            return False
        return worth > (self.worth(kept) or 0) + Decimal(str(kept.result.undecided))

    def standing(self, one: Delivery) -> str:
        """Say whether ONE counts and, if it doesn't, why not and which does."""
        assert self.counted and self.pair
        if self.pair.regrade:
            result, number = self.pair.outcome.result, self.counted.handin.number
            return (
                f"{'' if one is self.counted else 'This hand-in does NOT count. '}The course staff "
                f"regraded receipt {number} with a mended file, and that counts"
                + (f": the grader gives it {show_total(result)}." if result else ".")
            )
        if one is self.counted:
            text = "This is the hand-in that counts."
            if not (one.result or one.flaw) and self.history[1:]:
                return "This hand-in counts, unless it turns out to be unusable."
            best = max(self.history, key=lambda other: self.worth(other) or 0)
            if self.is_better(best):
                text += f" Receipt {best.handin.number} earns more: {self.mark(best)}."
            return text
        why = ""
        if one.handin.number > self.counted.handin.number:
            late = one.days_late > self.counted.days_late
            why = f", since {one.flaw or ('it is late' if late else 'another was chosen')}"
        text = f"This hand-in does NOT count{why}. Receipt {self.counted.handin.number} does, with "
        text += f"{self.mark(self.counted)}."
        return (
            f"{text} This one would earn more: {self.mark(one)}." if self.is_better(one) else text
        )

    def no_result(self, one: Delivery) -> str:
        """Say why ONE has no result, if it has none."""
        if one.result:
            return ""
        if one.flaw:
            return (
                f"There is no mark, since {one.flaw}. If it began as your course's own starter, "
                "tell the staff. If not, start from that one."
            )
        if one.state == FAULT:
            return (
                "The grader itself went wrong, which is no verdict on your code. It will try "
                "again. Your receipt's time stands, so there is no need to hand in again."
            )
        return "It is being marked. However long that takes, your receipt's time stands."
