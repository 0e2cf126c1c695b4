"""Arguments and printing. A command imports what it needs when it runs."""
