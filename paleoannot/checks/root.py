"""What lipdR and lipd.net ask of the metadata's top level."""

from collections.abc import Iterator

from paleoannot import names
from paleoannot.checks.rules import Fault, rule
from paleoannot.editing.edits import make_edit
from paleoannot.lipd import Dataset
from paleoannot.lipd.keys import interpretation_keys, keys_for


@rule("file", "structure.missing-archive-type", "error", "Data sets without an archive", names.ARCHIVE)
def _missing_archive(dataset: Dataset) -> Iterator[Fault]:
    if not dataset.get(names.ARCHIVE):
        yield Fault("there is no archiveType", advice="set it to a term such as LakeSediment")


@rule("file", "structure.missing-dataset-name", "error", "Data sets without a name", "dataSetName")
def _missing_name(dataset: Dataset) -> Iterator[Fault]:
    if not dataset.get("dataSetName"):
        yield Fault("there is no dataSetName", advice="give it one, such as Site.Author.Year")


@rule("file", "structure.missing-version", "warning", "Files without a LiPD version", "lipdVersion")
def _missing_version(dataset: Dataset) -> Iterator[Fault]:
    if dataset.get("lipdVersion"):
        return
    if version := _version_of_layout(dataset):
        fix = make_edit(dataset, "lipdVersion", version, kind="respelling")
        yield Fault(
            f"there is no lipdVersion, which lipdR wants, and its keys are those of {version}",
            fix=(fix,),
        )
    else:
        yield Fault(
            "there is no lipdVersion, which lipdR wants, and its keys do not tell which it is",
            advice="set it to the version that its writer used",
        )


def _version_of_layout(dataset: Dataset) -> float | None:
    """Version 1.3 renamed the keys of tables and interpretations. Readers convert by this number."""
    tables = {
        key
        for _, section in dataset.sections
        if isinstance(section, dict)
        for key in (*keys_for(section, "measurementTable"), *keys_for(section, "columns"))
    }
    interpretations = {key for column in dataset.columns for key in interpretation_keys(column.raw)}
    if tables == {"measurementTable"} and interpretations <= {"interpretation"}:
        return 1.3
    is_old = tables and tables <= {"paleoMeasurementTable", "chronMeasurementTable"}
    return 1.2 if is_old and "interpretation" not in interpretations else None


@rule("file", "structure.missing-created-by", "warning", "Files that do not say what made them", "createdBy")
def _missing_created_by(dataset: Dataset) -> Iterator[Fault]:
    if not dataset.get("createdBy"):
        yield Fault(
            "there is no createdBy, which lipd.net wants",
            advice="set it to the program or person that made the file",
        )


@rule("file", "structure.no-data", "error", "Files without a table")
def _no_data(dataset: Dataset) -> Iterator[Fault]:
    if not any(dataset.sections):
        yield Fault("there is no paleoData or chronData", advice="add a table with `paleoannot new --add-to`")
