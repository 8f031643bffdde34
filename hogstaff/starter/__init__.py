"""The students' starter, generated from the marked solutions."""
