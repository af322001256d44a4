INSERT INTO streaming_spans VALUES (:project, :location, :api, :from, :until)
