"""The content of the reports: each module words and draws one part."""
