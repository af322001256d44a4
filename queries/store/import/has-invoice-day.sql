SELECT EXISTS (FROM invoice_lines WHERE day = CAST(:day AS DATE))
