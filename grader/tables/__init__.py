"""The one reader of tables: data sets, prediction files and rosters."""
