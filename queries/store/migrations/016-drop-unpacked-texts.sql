-- The file is then copied without the space that they took.
INSERT INTO properties
SELECT 'holds-removed-text', 'true'
WHERE EXISTS (FROM unpacked_texts) AND NOT EXISTS (FROM properties WHERE name = 'holds-removed-text');

DROP TABLE unpacked_texts;
