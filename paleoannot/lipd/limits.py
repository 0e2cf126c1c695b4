"""What a file may not exceed. Each limit is far above any real file."""

MEGABYTE = 1_000_000

UNPACKED_BYTES = 1_000 * MEGABYTE
METADATA_BYTES = 50 * MEGABYTE
MEMBERS = 10_000
JSON_NESTING = 100
# Past these a table's values are not read, and the file still opens.
TABLE_BYTES = 256 * MEGABYTE
TABLE_CELLS = 10_000_000
