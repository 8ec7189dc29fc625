"""One ONNX graph for the BERT family, built from safetensors and run by ONNX Runtime."""
