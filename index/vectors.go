package index

import "github.com/git-knowledge/git-knowledge/gitstore"

type VectorStatus struct{ Name, Error, Hint string; Cached int }

func Vectors(*gitstore.Store) *VectorStatus { return nil }
