"""The public names of the fields that paleoannot annotates."""

ARCHIVE = "archiveType"
FIELD_OF_STUDY = "fieldOfStudy"
KIND = "variableType"
NAME = "variableName"
PROXY = "proxy"
UNITS = "units"
SOURCE = "inferredFrom"
COMPILATIONS = "inCompilation"
VARIABLE = "interpretation.variable"
DETAIL = "interpretation.variableDetail"
SEASON = "interpretation.seasonality"
DIRECTION = "interpretation.direction"
SCOPE = "interpretation.scope"
INTERPRETATION = "interpretation"  # A whole one, to remove or move.

AXIS_NAMES = ("age", "year", "depth")  # Readers take the column of this name for the table's axis.

# What the stepper asks of a column, in its order. vocab/fields.toml has every field.
INTERPRETATION_FIELDS = (VARIABLE, DETAIL, SEASON, DIRECTION, SCOPE)
OWN_FIELDS = (KIND, NAME, PROXY, UNITS)
ASKED_FIELDS = (KIND, SOURCE, NAME, PROXY, UNITS, *INTERPRETATION_FIELDS)
