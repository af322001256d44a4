DELETE FROM "<table>";
INSERT INTO "<table>" BY NAME FROM <backup>."<table>";
