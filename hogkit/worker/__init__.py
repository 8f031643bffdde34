"""What runs beside a student's code. It reports what happens, and never knows what is right."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any as Any
else:
    Any = object  # Importing typing would be a tenth of a worker's start, for each file in a class.
