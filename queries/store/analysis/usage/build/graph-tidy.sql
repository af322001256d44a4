-- A node may hold an address, which must not outlast its jobs.
DELETE FROM derived.graph_nodes WHERE id NOT IN (SELECT tail FROM derived.graph_arcs) AND id NOT IN (SELECT head FROM derived.graph_arcs);
DELETE FROM derived.graph_stale;
