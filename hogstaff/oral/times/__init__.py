"""When each pair has its oral: from the sheet of free times to the calendars."""
