"""Between the database and archives."""
