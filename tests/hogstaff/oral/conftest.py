import pytest
from gradebook_class import Course
from helpers import HOST_FLAGS

from hogstaff.cli import main
from hogstaff.commands import oral as command


@pytest.fixture
def course(tmp_path, capsys, monkeypatch):
    """A Course with an `oral` method. Its jobs run in this process, which is quicker."""
    course = Course(tmp_path)
    monkeypatch.setattr(
        command, "map_on_all_cores", lambda work, jobs, *_: ((job, work(job)) for job in jobs)
    )

    def oral(*arguments, flags=HOST_FLAGS):
        status = main(["oral", str(course.out), *map(str, arguments), *flags])
        course.said = " ".join("".join(capsys.readouterr()).split())
        return status

    course.oral = oral
    return course
