"""Final marks and feedback, in the forms in which they go back to students."""
