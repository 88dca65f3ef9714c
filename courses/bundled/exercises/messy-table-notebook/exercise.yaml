kind: notebook
title: Tidy a real table
topic: Looking at data
prompt: |
  Here is a real table as its researchers published it, with awkward names, gaps, columns that say nothing and an
  identifier that does not identify. Get it ready for a model. It follows on from lessons 2 and 4.

  The data are from Kristen Gorman and the Palmer Station Long Term Ecological Research Program, as packaged by Allison
  Horst, Alison Hill and Kristen Gorman, and are in the public domain (CC0).
source: messy-table.ipynb
files: [penguins-raw.csv]
