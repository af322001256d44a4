UPDATE alerts SET keys = string_split(lines, chr(10)) FROM alert_keys WHERE alerts.id = alert_keys.id AND lines != array_to_string(keys, chr(10));

DROP TABLE alert_keys;
DROP TABLE renamed_findings;
DROP TABLE renamed_names;
DROP TABLE renamed_work;
DROP TABLE refused_texts;
DROP TABLE reread;
DROP TABLE reread_basis;
DROP TABLE round_reread;
DROP TABLE round_texts;
DROP TABLE new_failures;
DROP TABLE old_failures;
