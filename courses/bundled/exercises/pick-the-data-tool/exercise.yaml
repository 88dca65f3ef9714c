kind: matching
title: A tool for each job
topic: Text, and data at scale
prompt: Match each job to the tool that suits it best.
pairs:
  - left: Each night, gather three laboratories' results and put them in the same units
    right: ETL
    feedback: This job moves and cleans data. It is not a way to store it.
  - left: Join fixed tables of visits and patients, and total the costs by ward
    right: A relational database
    feedback: These records have fixed columns and are linked by keys.
  - left: Keep nested reports whose fields differ for each kind of device
    right: A document store
    feedback: These records would not fit one set of columns.
  - left: Trace chains of contact outwards from an infected patient
    right: A graph database
    feedback: Here the links matter more than the rows.
distractors: [A key-value store]
solution: |
  ETL extracts, transforms and loads. Relational databases join and summarise fixed tables, document stores keep records of
  varying shape, and graph databases follow links. A key-value store only fetches a value by its key.
