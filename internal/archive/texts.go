package archive

import "reflect"

// Rewrite replaces every text of a conversation but its session's name.
func (c *Conversation) Rewrite(with func(string) string) {
	session := c.Session
	rewrite(reflect.ValueOf(c).Elem(), with)
	c.Session = session
}

// Rewrite replaces every text of a turn.
func (t *Turn) Rewrite(with func(string) string) { rewrite(reflect.ValueOf(t).Elem(), with) }

// rewrite goes by reflection, so that no field that is added later can slip past the scan for secrets.
func rewrite(v reflect.Value, with func(string) string) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() && v.Len() > 0 {
			v.SetString(with(v.String()))
		}
	case reflect.Pointer:
		rewrite(v.Elem(), with)
	case reflect.Struct:
		for i := range v.NumField() {
			rewrite(v.Field(i), with)
		}
	case reflect.Slice:
		for i := range v.Len() {
			rewrite(v.Index(i), with)
		}
	}
}
