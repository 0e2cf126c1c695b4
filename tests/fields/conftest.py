import pytest

from paleoannot.fields.classifier import FieldClassifier


@pytest.fixture(scope="session")
def classifier():
    return FieldClassifier.load()
