package gitstore

import "github.com/git-knowledge/git-knowledge/gitstore/format"

// Rejections is what was forgotten, in a form that can be kept beside an index.
type Rejections struct {
	IDs     map[format.ID]bool // of findings and sessions
	Phrases format.Phrases
}

// Session reports whether a session was forgotten.
func (r *Rejections) Session(name string) bool { return r.IDs[format.SessionID(name)] }

// Rejections returns all that was once written and is now absent.
func (c *Catalog) Rejections() (Rejections, error) {
	r := Rejections{IDs: map[format.ID]bool{}}
	for id := range c.markers {
		if c.Has(id) {
			continue
		}
		sketch, err := c.sketch(id)
		if err != nil {
			return r, err
		}
		r.IDs[id] = true
		r.Phrases.AddStrictly(sketch)
	}
	return r, nil
}
