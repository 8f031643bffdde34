"""`hogstaff grade`: mark a whole class from its download."""
