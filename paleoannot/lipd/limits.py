"""What a file may not exceed. Each limit is far above any real file."""

MEGABYTE = 1_000_000

UNPACKED_BYTES = 1_000 * MEGABYTE
METADATA_BYTES = 50 * MEGABYTE
TAG_FILE_BYTES = 10 * MEGABYTE
MEMBERS = 10_000
JSON_NESTING = 100
JSON_CONTAINERS = 1_000_000
COLUMNS = 100_000
# Past these a table's values are not read, and the file still opens.
TABLE_BYTES = 256 * MEGABYTE
TABLE_CELLS = 30_000_000
