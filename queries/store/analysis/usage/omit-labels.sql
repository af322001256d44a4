SET VARIABLE omitted_labels = CAST(CAST(:keys AS JSON) AS VARCHAR[])
