COPY FROM DATABASE querytab TO <other>
