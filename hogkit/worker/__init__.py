"""What runs beside a student's code. It reports what happens, and never knows what is right."""
