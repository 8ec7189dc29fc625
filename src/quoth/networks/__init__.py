"""Everything that needs torch at inference: the Transformers back end, deeper heads and BiDAF."""
