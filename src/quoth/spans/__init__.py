"""From text to model input and from logits back to text, in pure NumPy."""
