"""What the scripts share: their harness, the reference figures, and the page of results."""
