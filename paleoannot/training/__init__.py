"""Corpus to model to ONNX to scores. The only layer that may use torch or scikit-learn."""
