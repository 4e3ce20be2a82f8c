"""One probability from the scores of whichever tests a patient took."""
