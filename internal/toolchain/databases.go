package toolchain

// databases is their clients, and the generators that read a schema.
func databases() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "psql mysql sqlite3 createdb dropdb mongosh redis-cli", Roles: SelfContained},
			{Names: "pg_isready", Roles: Inspector},
			{Names: "sqlc buf", Depth: 1},
			{Names: "protoc", Purpose: Generate},
		},
		Names: Names{Purposes: map[Purpose]Words{Generate: "proto"}},
	}
}
