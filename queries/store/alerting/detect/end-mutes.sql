UPDATE mutes SET until_at = :now WHERE subject = :subject AND until_at > :now
