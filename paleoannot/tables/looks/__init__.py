"""How a workbook shows its cells, which calamine cannot tell: fonts, number formats, and what is hidden."""
