"""Lossless reading and writing of LiPD files."""

from paleoannot.lipd.dataset import Dataset, read
from paleoannot.lipd.discovery import find_files
from paleoannot.lipd.table import Column, Table

__all__ = ["Column", "Dataset", "Table", "find_files", "read"]
