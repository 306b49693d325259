"""The report's tables as data, for the page, the terminal, Markdown and the workbook alike."""
