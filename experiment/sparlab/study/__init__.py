"""A study folder: enrolment, progress, allocation, tidy tables and export."""
