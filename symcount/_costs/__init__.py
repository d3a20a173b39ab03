"""What the forecasts of several methods share. None of it enters a count."""
