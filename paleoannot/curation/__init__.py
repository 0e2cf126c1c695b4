"""The work without a terminal: questions, edits, undo, checks, queues and sheets."""
