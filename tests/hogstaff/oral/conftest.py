import pytest
from gradebook_class import Course
from helpers import HOST_FLAGS


@pytest.fixture
def course(tmp_path):
    """A Course with an `oral` method."""
    course = Course(tmp_path)
    course.oral = lambda *arguments, flags=HOST_FLAGS: course.hogstaff("oral", *arguments, *flags)
    return course
