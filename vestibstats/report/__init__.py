"""From estimates to tables, figures, sentences and documents. No statistic is computed here."""
