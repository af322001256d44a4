-- Removes a person from what is known of workloads. It uses the macros of jobs/erase/from-jobs.sql, which must run first.
UPDATE looker_history SET person = getvariable('person').alias WHERE person = getvariable('person').address;
UPDATE looker_history SET workload = without_person(workload) WHERE names_person(workload);
-- An owner's name goes with their address.
UPDATE workload_descriptions
SET owner = if(lower(owner_email) = getvariable('person').address, getvariable('person').alias, without_person(owner)),
  owner_email = without_person(owner_email), workload = without_person(workload), name = without_person(name),
  url = without_person(url), facts = without_person(facts)
WHERE names_person(concat_ws(' ', workload, name, owner, owner_email, url, facts));
